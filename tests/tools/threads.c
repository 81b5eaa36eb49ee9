/* Counters for each thread. */
#include "profiling.h"

#include <stdlib.h>

/* A first call of a function may fault its code in, and a sanitizer its shadow. */
enum { SPARE_FAULTS = 20 };

static const char *profile_uneven(const char *counters, const char *as_ordinary_user) {
    setenv("WEFT_THREADS", "3", 1);
    return scratch_run(0, WEFT, "profile", "--json", "p.json", "--counters", counters, weft_subject,
                       test_device_name, "uneven", as_ordinary_user);
}

TEST(each_worker_has_a_row_with_what_it_measured_itself) {
    expect_uneven_rows(profile_uneven("", NULL), SPARE_FAULTS);
}

TEST(an_ordinary_user_gets_the_same) {
    expect_uneven_rows(profile_uneven("", PROFILER), SPARE_FAULTS);
}

TEST(native_events_agree_with_the_built_in_counters) {
    profile_uneven("perf::PAGE-FAULTS,perf::TASK-CLOCK", PROFILER);
    const json_t *profile = load_json("p.json");
    require_counter(profile, "perf::PAGE-FAULTS");
    FOR_EACH_ELEMENT(row, json_object_get(find_by(profile, "kernels", "name", "uneven"), "threads")) {
        double faults = counter_of(row, "page_faults");
        assert_between(counter_of(row, "perf::PAGE-FAULTS"), faults - SPARE_FAULTS, faults + SPARE_FAULTS);
        /* This clock also runs while a virtual machine's host has taken the core away. */
        assert_between(counter_of(row, "perf::TASK-CLOCK"), 0.9 * counter_of(row, "cpu_time_ns"), 1e10);
    }
}

TEST(a_counter_has_a_count_or_a_reason_and_is_never_just_zero) {
    const char *const names[] = {"PAPI_TOT_INS", "perf::CONTEXT-SWITCHES", "no-such-event"};
    const char *output = profile_uneven("PAPI_TOT_INS,perf::CONTEXT-SWITCHES,no-such-event", PROFILER);
    assert_contains(output, "no-such-event is unavailable: ");
    const json_t *profile = load_json("p.json"), *kernel = find_by(profile, "kernels", "name", "uneven");
    for (size_t i = 0; i < 3; i++) {
        if (json_object_get(find_by(profile, "counters", "name", names[i]), "unavailable") ||
            has_note(profile, names[i]))
            assert_true(has_note(profile, names[i]) && counter_of(kernel, names[i]) != 0);
        else
            assert_between(counter_of(kernel, names[i]), 1, 1e15);
    }
    assert_true(json_is_null(json_object_get(json_object_get(kernel, "counters"), "no-such-event")));
}

TEST(each_thread_has_its_own_stack_of_regions) {
    const char *output =
        scratch_run(0, WEFT, "profile", "--json", "p.json", weft_subject, test_device_name, "regions");
    assert_contains(output, "a region was popped, but this thread has none open");
    assert_contains(output, "the region 'left open' was never popped");
    assert_contains(output, "\n  inner ");
    const json_t *profile = load_json("p.json");
    const json_t *outer = find_by(profile, "regions", "name", "outer"),
                 *inner = find_by(profile, "regions", "name", "inner");
    assert_int_equal(count_elements(profile, "regions"), 3);
    assert_int_equal(count_elements(inner, "path"), 2);
    assert_number(outer, "count", 3);
    assert_number(inner, "count", 3);
    double exclusive = number_in(outer, "total_ns") - number_in(inner, "total_ns");
    assert_between(exclusive, 30e6, 1e12);
    assert_between(number_in(outer, "exclusive_ns"), exclusive - 10, exclusive + 10);
    assert_int_equal(count_elements(outer, "threads"), 3);
    FOR_EACH_ELEMENT(row, json_object_get(outer, "threads")) {
        assert_between(counter_of(row, "cpu_time_ns"), 30e6, 39e6);
        assert_between(number_in(json_object_get(row, "exclusive_counters"), "cpu_time_ns"), 10e6, 19e6);
    }
}

TEST_MAIN(scratch_test(each_worker_has_a_row_with_what_it_measured_itself),
          scratch_test(an_ordinary_user_gets_the_same),
          scratch_test(native_events_agree_with_the_built_in_counters),
          scratch_test(a_counter_has_a_count_or_a_reason_and_is_never_just_zero),
          scratch_test(each_thread_has_its_own_stack_of_regions))
