#include "support.h"

#include "support/process.h"

#include <stdlib.h>
#include <string.h>

#define RANKS(count) "-n", count, track_program()
#define run_mpi(status, ...) scratch_run(status, "mpirun", "--oversubscribe", __VA_ARGS__)

static void prepare(void) {
    char path[PATH_MAX];
    if (!find_beside_program("../../lib/libweft-track-mpi.so", path))
        skip_program("this build has no MPI");
    simulate_small_events("in", "5");
}

/* Without the lines of times at its end. */
static char *copy_counts(const char *summary) {
    assert_contains(summary, "\ntime");
    const char *begin = strstr(summary, "events ");
    return strndup(begin, (size_t)(strstr(summary, "\ntime") - begin));
}

TEST(two_and_three_ranks_give_the_files_and_summary_of_one_process) {
    prepare();
    char *counts = copy_counts(run_track(0, "run", "in", "--device", "serial", "--out", "expected"));
    const char *const sizes[] = {"2", "3"};
    for (size_t i = 0; i < TRACK_COUNT_OF(sizes); i++) {
        const char *output =
            run_mpi(0, RANKS(sizes[i]), "run", "in", "--device", test_device_name, "--out", sizes[i]);
        assert_contains(output, counts);
        assert_int_equal(count_occurrences(output, "efficiency"), 1);
        assert_int_equal(number_after(output, "ranks"), i + 2);
        assert_same_folders("expected", sizes[i]);
    }
    free(counts);
}

TEST(ranks_share_the_events_for_tracks_too) {
    prepare();
    char *counts =
        copy_counts(run_track(0, "run", "in", "--to", "tracks", "--device", "serial", "--out", "expected"));
    assert_contains(
        run_mpi(0, RANKS("2"), "run", "in", "--to", "tracks", "--device", test_device_name, "--out", "out"),
        counts);
    assert_same_folders("expected", "out");
    free(counts);
}

TEST(bench_adds_up_the_ranks_even_with_fewer_events_than_ranks) {
    prepare();
    double seeds = number_after(
        run_track(0, "run", "in/event000000000", "in/event000000001", "--device", "serial"), "\nseeds");
    const char *output = run_mpi(0, RANKS("3"), "bench", "in/event000000000", "in/event000000001", "--device",
                                 test_device_name, "--events", "30", "--json", "b.json");
    assert_int_equal(count_occurrences(output, "events/s"), 1);
    const char *json = scratch_read("b.json");
    assert_int_equal(number_after(json, "\"ranks\":"), 3);
    assert_int_equal(number_after(json, "\"events\":"), 30);
    assert_true(number_after(json, "\"seeds_per_event\":") == seeds / 2);
}

TEST(a_failure_on_one_rank_neither_hangs_the_others_nor_loses_their_events) {
    if (!test_device_is("serial"))
        skip_test("this does not depend on the device");
    prepare();
    const char *output = run_mpi(1, RANKS("1"), "run", "in", "--device", "serial", "--out", "out", ":",
                                 RANKS("1"), "run", "in", "--device", "abacus", "--out", "out");
    assert_contains(output, "abacus");
    assert_contains(output, "3 reconstructed, 2 not started");
    scratch_write("in/event000000001-hits.csv", "");
    output = run_mpi(1, RANKS("2"), "run", "in", "--device", "serial", "--out", "out", "--resume");
    assert_contains(output, "event000000001-hits.csv:1: the file is empty");
    assert_contains(output, "1 reconstructed, 3 skipped as finished, 1 failed");
    assert_contains(run_mpi(1, RANKS("2"), "bench", "in", "--device", "serial"), "the file is empty");
    assert_contains(run_mpi(1, RANKS("1"), "run", "in", ":", RANKS("1"), "run", "in/event000000000"),
                    "rank 1 sees other events");
    assert_contains(run_mpi(1, RANKS("1"), "run", "in", ":", RANKS("1"), "run", "in", "--min-pt", "1"),
                    "rank 1 has other settings");
}

TEST(tasks_that_cannot_share_the_events_stop_and_say_why) {
    prepare();
    const char *const launchers[] = {"SLURM_STEP_NUM_TASKS=2", "PMI_SIZE=2"};
    for (size_t i = 0; i < TRACK_COUNT_OF(launchers); i++) {
        assert_contains(scratch_run(1, "env", launchers[i], track_program(), "run", "in", "--out", "out"),
                        "2 tasks were started");
        assert_false(file_exists("out"));
        assert_contains(scratch_run(0, "env", launchers[i], track_program(), "run", "--help"), "usage");
        assert_contains(scratch_run(0, "env", launchers[i], "WEFT_TRACK_ALONE=1", track_program(), "run",
                                    "in", "--device", "serial"),
                        "5 reconstructed");
    }
    assert_contains(
        scratch_run(0, "env", "SLURM_STEP_NUM_TASKS=1", track_program(), "run", "in", "--device", "serial"),
        "5 reconstructed");
}

TEST_MAIN(scratch_test(ranks_share_the_events_for_tracks_too),
          scratch_test(tasks_that_cannot_share_the_events_stop_and_say_why),
          scratch_test(two_and_three_ranks_give_the_files_and_summary_of_one_process),
          scratch_test(bench_adds_up_the_ranks_even_with_fewer_events_than_ranks),
          scratch_test(a_failure_on_one_rank_neither_hangs_the_others_nor_loses_their_events))
