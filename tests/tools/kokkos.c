/* The profiler in Kokkos programs, and Kokkos tools in Weft programs. */
#include "profiling.h"

#include <string.h>

static const char openmp_subject[] = SUBJECTS "openmp_subject", kokkos_subject[] = SUBJECTS "kokkos_subject";
static const char with_profiler[] = "KOKKOS_TOOLS_LIBS=" PROFILER;

/* A thread that is born in a kernel faults its stack in there. */
enum { SPARE_FAULTS = 100 };

TEST(every_openmp_thread_is_measured) {
    require_subject(openmp_subject, "OpenMP");
    expect_uneven_rows(scratch_run(0, WEFT, "profile", "--json", "p.json", openmp_subject, "first"),
                       SPARE_FAULTS);
    const json_t *profile = load_json("p.json");
    assert_true(has_note(profile, "a region was popped"));
    const json_t *first = find_by(profile, "kernels", "name", "first");
    assert_int_equal(count_elements(first, "threads"), 3);
    FOR_EACH_ELEMENT(row, json_object_get(first, "threads")) {
        assert_between(counter_of(row, "cpu_time_ns"), 3e6, 12e6);
    }
}

TEST(so_is_one_that_starts_in_the_kernel) {
    require_subject(openmp_subject, "OpenMP");
    const char *output = scratch_run(0, "env", with_profiler, "WEFT_PROFILE_JSON=p.json",
                                     "OMP_WAIT_POLICY=passive", openmp_subject, "uneven");
    assert_contains(output, "Kernels by thread");
    const json_t *kernel = find_by(load_json("p.json"), "kernels", "name", "uneven");
    assert_int_equal(count_elements(kernel, "threads"), 3);
    assert_between(counter_of(kernel, "cpu_time_ns"), 140e6, 154e6);
}

TEST(other_threads_get_native_events_too) {
    require_subject(openmp_subject, "OpenMP");
    scratch_run(0, WEFT, "profile", "--json", "p.json", "--counters", "perf::PAGE-FAULTS", openmp_subject,
                "first");
    const json_t *profile = load_json("p.json");
    require_counter(profile, "perf::PAGE-FAULTS");
    FOR_EACH_ELEMENT(row, json_object_get(find_by(profile, "kernels", "name", "uneven"), "threads")) {
        assert_between(counter_of(row, "perf::PAGE-FAULTS"), counter_of(row, "page_faults") - 20,
                       counter_of(row, "page_faults") + 20);
    }
    assert_true(has_note(profile, "perf::PAGE-FAULTS is unavailable in some rows"));
}

TEST(a_real_kokkos_program_is_profiled) {
    require_subject(kokkos_subject, "Kokkos program");
    scratch_run(0, WEFT, "profile", "--json", "p.json", "--trace", "t.json", kokkos_subject);
    const json_t *profile = load_json("p.json"), *fill = find_by(profile, "kernels", "name", "fill");
    assert_number(fill, "count", 3);
    assert_between(counter_of(first_in(fill, "threads"), "cpu_time_ns"), 1e4, 1e12);
    assert_number(find_by(profile, "kernels", "name", "sum"), "count", 1);
    assert_number(find_by(profile, "regions", "name", "solve"), "count", 1);
    assert_number(find_by(profile, "copies", "name", "Host to Host"), "bytes", 8 << 18);
    assert_between(number_in(find_by(profile, "memory", "label", "values"), "peak_bytes"), 8 << 18,
                   (8 << 18) + 256);
    assert_string_equal(text_in(find_by(load_json("t.json"), "traceEvents", "cat", "region"), "name"),
                        "solve");
}

TEST(the_bridge_keeps_threads_apart) {
    assert_contains(scratch_run(0, "env", with_kokkos_tool, weft_subject, "serial", "crowd"), "30 kernels");
    assert_contains(scratch_run(0, "env", with_kokkos_tool, weft_subject, "threads", "crowd"), "; type 6");
    assert_contains(scratch_run(0, "env", with_kokkos_tool, weft_subject, "serial", "awkward"), "1 regions");
}

TEST(a_weft_program_takes_the_profiler_from_kokkos_s_list_too) {
    scratch_run(0, "env", with_profiler, "WEFT_PROFILE_JSON=p.json", weft_subject, "serial", "thrifty");
    assert_number(find_by(load_json("p.json"), "kernels", "name", "count_blocks"), "in_graphs", 40);
}

TEST_MAIN_NO_DEVICE(scratch_test(every_openmp_thread_is_measured),
                    scratch_test(so_is_one_that_starts_in_the_kernel),
                    scratch_test(other_threads_get_native_events_too),
                    scratch_test(a_real_kokkos_program_is_profiled),
                    scratch_test(the_bridge_keeps_threads_apart),
                    scratch_test(a_weft_program_takes_the_profiler_from_kokkos_s_list_too))
