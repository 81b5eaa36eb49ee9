/* The profiler neither changes nor loses a run, however the program forks, ends or uses its descriptors. */
#include "profiling.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define PROFILE "timeout", "-s", "KILL", "60", WEFT, "profile", "--quiet", "--json", "p.json"

static void skip_under_thread_sanitizer(const char *reason) {
#ifdef __SANITIZE_THREAD__
    skip_test("%s", reason);
#endif
    (void)reason;
}

static void expect_one_launch(void) {
    assert_number(find_by(load_json("p.json"), "kernels", "name", "once"), "count", 1);
}

TEST(forked_work_is_noted_or_has_its_own_profile) {
    scratch_run(0, PROFILE, weft_subject, "serial", "forks");
    assert_true(has_note(load_json("p.json"), "forked processes launched 1 kernels"));

    scratch_run(0, WEFT, "profile", "--json", "each%p.json", weft_subject, "serial", "forks");
    glob_t files;
    assert_int_equal(glob("each*.json", 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 2);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const json_t *profile = load_json(files.gl_pathv[i]);
        assert_number(find_by(profile, "kernels", "name", "once"), "count", 1);
        assert_false(has_note(profile, "forked"));
    }
    globfree(&files);
}

TEST(a_child_forked_among_busy_threads_does_not_hang) {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    skip_test("the sanitizers' own locks do not survive such a fork");
#endif
    scratch_run(0, PROFILE, "--trace", "t.json", weft_subject, "threads", "forks_while_busy");
    assert_true(has_note(load_json("p.json"), "launched 100 kernels"));
}

TEST(a_program_ends_when_its_last_thread_does) {
    skip_under_thread_sanitizer("TSan has a thread of its own");
    scratch_run(0, "env", "ASAN_OPTIONS=detect_leaks=0", PROFILE, "--trace", "t.json", weft_subject, "serial",
                "leaves_main");
    expect_one_launch();
    assert_non_null(find_by(load_json("t.json"), "traceEvents", "cat", "kernel"));
}

TEST(a_program_may_exit_from_a_handler) {
    skip_under_thread_sanitizer("TSan refuses exit() in a handler");
    for (int run = 0; run < 6; run++) {
        scratch_run(0, "env", "ASAN_OPTIONS=detect_leaks=0", PROFILE, "--trace", "t.json", weft_subject,
                    run % 2 ? "threads" : "serial", "exits_in_handler");
        expect_one_launch();
        assert_non_null(load_json("t.json"));
    }
}

TEST(each_load_of_a_plugin_is_in_the_profile) {
    skip_under_thread_sanitizer("TSan's atexit calls a plug-in's handler after the plug-in is unloaded");
    static const char host[] = SUBJECTS "plugin_subject", plugin[] = SUBJECTS "libstatic_plugin.so";
    scratch_run(0, "env", "ASAN_OPTIONS=detect_leaks=0", PROFILE, host, plugin);
    assert_number(find_by(load_json("p.json"), "kernels", "name", "count_blocks"), "count", 3);
}

static long count_opened(const char *set_limit) {
    const char *output = scratch_run(0, "env", "WEFT_THREADS=32", "sh", "-c", set_limit, "sh", PROFILE,
                                     "--counters", "perf::TASK-CLOCK,perf::PAGE-FAULTS,perf::CPU-CLOCK",
                                     weft_subject, "threads", "opens_files");
    require_counter(load_json("p.json"), "perf::TASK-CLOCK");
    assert_contains(output, "opened ");
    return strtol(strstr(output, "opened ") + strlen("opened "), NULL, 10);
}

TEST(counters_leave_the_program_its_descriptors) {
    assert_in_range(count_opened("ulimit -Sn 64 && exec \"$@\""), 56, 61);
    assert_false(has_note(load_json("p.json"), "open files"));
    assert_in_range(count_opened("ulimit -n 64 && exec \"$@\""), 48, 61);
    assert_true(has_note(load_json("p.json"), "open files"));
}

TEST(a_task_that_is_alone_has_no_rank) {
    scratch_run(0, "env", "SLURM_STEP_NUM_TASKS=1", "SLURM_PROCID=0", PROFILE, weft_subject, "serial",
                "thrifty");
    scratch_run(0, "env", "PMI_SIZE=1", "PMI_RANK=0", PROFILE, weft_subject, "serial", "thrifty");
    assert_non_null(load_json("p.json"));
    assert_int_equal(scratch_count("."), 1);
    scratch_run(0, "env", "SLURM_STEP_NUM_TASKS=1", "OMPI_COMM_WORLD_SIZE=2", "OMPI_COMM_WORLD_RANK=0",
                PROFILE, weft_subject, "serial", "thrifty");
    assert_number(load_json("p.0.json"), "rank", 0);
}

TEST(a_report_that_replaces_another_is_pointed_out) {
    assert_contains(
        scratch_run(0, PROFILE, "sh", "-c", "\"$0\" serial thrifty && \"$0\" serial thrifty", weft_subject),
        "several processes wrote");
}

TEST_MAIN_NO_DEVICE(scratch_test(forked_work_is_noted_or_has_its_own_profile),
                    scratch_test(a_child_forked_among_busy_threads_does_not_hang),
                    scratch_test(a_program_ends_when_its_last_thread_does),
                    scratch_test(a_program_may_exit_from_a_handler),
                    scratch_test(each_load_of_a_plugin_is_in_the_profile),
                    scratch_test(counters_leave_the_program_its_descriptors),
                    scratch_test(a_task_that_is_alone_has_no_rank),
                    scratch_test(a_report_that_replaces_another_is_pointed_out))
