/* The profile of kernels, copies and memory, on every device. */
#include "profiling.h"

#include <stdlib.h>
#include <string.h>
#include <weft/device.h>

static bool is_on_gpu(void) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    return info.is_gpu;
}

TEST(kernels_copies_and_memory_are_counted) {
    const char *output =
        scratch_run(0, WEFT, "profile", "--json", "p.json", "--", weft_subject, test_device_name, "thrifty");
    assert_contains(output, "\ncount_blocks ");
    const json_t *profile = load_json("p.json"),
                 *kernel = find_by(profile, "kernels", "name", "count_blocks");
    assert_number(profile, "version", 1);
    assert_number(kernel, "count", 60);
    assert_number(kernel, "in_graphs", 40);
    assert_number(kernel, "timed", 60);
    assert_between(number_in(kernel, "median_ns"), number_in(kernel, "min_ns"), number_in(kernel, "max_ns"));
    assert_between(number_in(kernel, "total_ns"), 1, number_in(profile, "wall_ns"));
    assert_number(find_by(profile, "graphs", "name", "pair"), "count", 20);
    assert_number(find_by(profile, "waits", "name", "queue"), "count", 20);

    const json_t *upload =
        find_by(profile, "copies", "name",
                test_device_is("serial") || test_device_is("threads") ? "host to host" : "pinned to device");
    assert_number(upload, "bytes", 20000);
    double bandwidth = 20000 / number_in(upload, "total_ns") * 1e9;
    assert_between(number_in(upload, "bytes_per_s"), 0.999 * bandwidth, 1.001 * bandwidth);

    assert_number(find_by(profile, "memory", "resource", "device pool"), "peak_bytes", 1500);
    assert_number(find_by(profile, "memory", "label", "zeros"), "peak_bytes", 1000);
    assert_number(find_by(profile, "memory", "label", "zeros"), "count", 20);
    assert_int_equal(count_elements(profile, "notes"), 0);
}

TEST(waste_in_the_steady_state_is_pointed_out) {
    scratch_run(0, WEFT, "profile", "--json", "p.json", weft_subject, test_device_name, "wasteful");
    const json_t *profile = load_json("p.json");
    assert_true(
        has_note(profile, "driver allocations recur in the steady state: 'zeros' from 'host driver'"));
    assert_int_equal(has_note(profile, "pageable memory recur"), is_on_gpu());
}

TEST(counts_stay_exact_and_memory_level_over_many_kernels) {
    if (test_device_is("check") || test_device_is("opencl"))
        skip_test("its launches are too slow for so many");
    const char *growth = strstr(scratch_run(0, WEFT, "profile", "--quiet", "--json", "p.json", weft_subject,
                                            test_device_name, "many"),
                                "growth ");
    assert_non_null(growth);
    assert_between(strtod(growth + strlen("growth "), NULL), -1e9, 32768);
    const json_t *kernel = find_by(load_json("p.json"), "kernels", "name", "count_blocks");
    assert_number(kernel, "count", 10000);
    assert_between(number_in(kernel, "timed"), is_on_gpu() ? 1000 : 10000, 10000);
}

static size_t count_spans(const json_t *trace, const char *category, double track) {
    size_t count = 0;
    FOR_EACH_ELEMENT(event, json_object_get(trace, "traceEvents")) {
        count += strcmp(text_in(event, "cat"), category) == 0 &&
                 (track < 0 || number_in(event, "tid") == track) && number_in(event, "dur") >= 0;
    }
    return count;
}

static double find_track(const json_t *trace, const char *name) {
    FOR_EACH_ELEMENT(event, json_object_get(trace, "traceEvents")) {
        if (strcmp(text_in(event, "name"), "thread_name") == 0 &&
            strncmp(text_in(json_object_get(event, "args"), "name"), name, strlen(name)) == 0)
            return number_in(event, "tid");
    }
    fail_msg("no track is named %s", name);
    return 0;
}

TEST(the_trace_has_a_track_for_each_thread_and_queue) {
    assert_string_equal(scratch_run(0, WEFT, "profile", "--quiet", "--trace", "t.json", weft_subject,
                                    test_device_name, "thrifty"),
                        "");
    const json_t *trace = load_json("t.json");
    assert_int_equal(count_spans(trace, "kernel", find_track(trace, "main on ")), 60);
    assert_int_equal(count_spans(trace, "region", find_track(trace, "weft_subject")), 20);
    assert_int_equal(count_spans(trace, "wait", find_track(trace, "weft_subject")), 20);
    if (test_device_is("serial") || test_device_is("threads"))
        assert_in_range(count_spans(trace, "share", -1), 60, 80);
}

TEST(a_kokkos_tool_runs_beside_the_profiler) {
    const char *output = scratch_run(0, "env", with_kokkos_tool, WEFT, "profile", "--json", "p.json",
                                     weft_subject, test_device_name, "wasteful");
    /* The checking device's pools poison two blocks with fills. */
    assert_contains(output, test_device_is("check") ? "62 kernels" : "60 kernels");
    assert_contains(output, "20 copies, 22 blocks, 20 fences, 20 regions");
    assert_number(find_by(load_json("p.json"), "kernels", "name", "count_blocks"), "count", 60);
}

TEST_MAIN(scratch_test(kernels_copies_and_memory_are_counted),
          scratch_test(waste_in_the_steady_state_is_pointed_out),
          scratch_test(counts_stay_exact_and_memory_level_over_many_kernels),
          scratch_test(the_trace_has_a_track_for_each_thread_and_queue),
          scratch_test(a_kokkos_tool_runs_beside_the_profiler))
