/* The profiler's arithmetic. Few machines that run tests have hardware counters, so their readings are fed
 * in. */
#include "harness/scratch.h"
#include "profile/report.h"
#include "support/file.h"
#include "support/json.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define assert_near(actual, expected, tolerance) assert_true(fabs((actual) - (expected)) <= (tolerance))

TEST(statistics_of_known_values) {
    distribution few = {0}, many = {0}, weighted = {0};
    const uint64_t values[] = {4000, 1000, 9000, 2000};
    for (size_t i = 0; i < 4; i++)
        distribution_add(&few, values[i], 1);
    assert_near(few.mean, 4000, 1e-9);
    assert_near(distribution_median(&few), 3000, 1e-9);
    assert_near(distribution_deviation(&few), sqrt(38e6 / 3), 1e-6);
    assert_int_equal(few.minimum, 1000);
    assert_int_equal(few.maximum, 9000);

    for (uint64_t value = 0; value <= 100000; value++)
        distribution_add(&many, value, 1);
    distribution_add(&many, UINT64_MAX, 1);
    assert_near(distribution_median(&many), 50000, 1500);

    distribution_add(&weighted, 1000, 1);
    distribution_add(&weighted, 1000, 1);
    distribution_add(&weighted, 10, 98);
    assert_near(weighted.mean, 29.8, 1e-9);
    assert_near(distribution_median(&weighted), 10, 1e-9);
    free(few.buckets);
    free(many.buckets);
    free(weighted.buckets);
}

static bool recurs(uint64_t first, uint64_t last, uint64_t step, uint64_t length) {
    recurrence seen = {0};
    for (uint64_t activity = first; activity <= last; activity += step)
        recurrence_note(&seen, activity);
    return recurrence_is_steady(seen, length);
}

TEST(only_what_goes_on_to_the_end_recurs) {
    assert_true(recurs(0, 130, 13, 130));
    assert_true(recurs(0, 10000000, 100000, 10000000));
    assert_false(recurs(0, 4000, 1, 10000));
    assert_false(recurs(7000, 7100, 1, 10000));
    assert_false(recurs(9990, 10000, 1, 10000));
    assert_false(recurs(0, 5, 1, 5));
}

TEST(formulas_become_factors) {
    counter derived = {.term_count = 3};
    assert_true(counter_set_formula(&derived, "N0|N1|4|*|+|8|N2|*|2|/|-|"));
    assert_memory_equal(derived.factors, ((double[]){1, 4, -4}), 3 * sizeof(double));
    const char *const refused[] = {"N0|N1|/|", "N0|N1|*|", "N0|#|*|", "N3|", "N0|+|",
                                   "N0|N1|",   "N0|1|+|",  "N0|0|/|", ""};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_false(counter_set_formula(&derived, refused[i]));
}

/* What the kernel would say of a counter: its time enabled and running, and its two events. */
static void feed(int pipe, uint64_t enabled, uint64_t running, uint64_t first, uint64_t second) {
    const uint64_t group[3 + MAX_TERMS] = {2, enabled, running, first, second};
    assert_int_equal(write(pipe, group, sizeof group), sizeof group);
}

static char *written(void (*write_report)(FILE *, const report *), size_t *size) {
    report results;
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    assert_true(report_gather(&results, 1));
    write_report(stream, &results);
    report_free(&results);
    fclose(stream);
    return text;
}

TEST(more_events_than_counters_are_scaled_and_never_negative) {
    enum { SHARED = FIRST_CHOSEN_COUNTER, DIFFERENCE, STARVED, COUNT };
    counters_choose(NULL);
    thread_record *self = thread_own();
    counters[SHARED] = (counter){.name = "shared", .term_count = 1, .factors = {1}};
    counters[DIFFERENCE] = (counter){.name = "difference", .term_count = 2, .factors = {1, -1}};
    counters[STARVED] = (counter){.name = "starved", .term_count = 1, .factors = {1}};
    counter_count = COUNT;
    int pipes[COUNT][2];
    for (size_t i = SHARED; i < COUNT; i++) {
        assert_int_equal(pipe2(pipes[i], O_NONBLOCK), 0);
        self->files.events[i][0] = pipes[i][0];
        feed(pipes[i][1], 1000, 1000, 500, 500);
    }
    feed(pipes[SHARED][1], 5000, 2000, 750, 0);
    feed(pipes[DIFFERENCE][1], 5000, 3000, 510, 530);
    feed(pipes[STARVED][1], 5000, 1000, 500, 0);
    thread_begin_share(self, 1, site_find(SITE_KERNEL, NULL, "serial", "kernel"), NULL);
    thread_end_share(self);

    size_t size = 0;
    char *text = written(report_write_json, &size);
    json_t *profile = json_loadb(text, size, JSON_READING_FLAGS, NULL);
    const json_t *kernel = first_in(profile, "kernels"), *rows[] = {kernel, first_in(kernel, "threads")};
    for (size_t i = 0; i < 2; i++) {
        const json_t *values = json_object_get(rows[i], "counters"),
                     *coverage = json_object_get(rows[i], "coverage");
        assert_near(number_in(values, "shared"), 1000, 0);
        assert_near(number_in(coverage, "shared"), 0.25, 0);
        assert_near(number_in(values, "difference"), 0, 0);
        assert_true(json_is_null(json_object_get(values, "starved")));
        assert_near(number_in(coverage, "starved"), 0, 0);
    }
    json_decref(profile);
    free(text);
    text = written(report_write_text, &size);
    assert_contains(text, "1000 (25% covered)  0 (50% covered)  unavailable");
    assert_contains(text, "starved is unavailable in some rows: it was never scheduled");
    assert_contains(text, "shared is extrapolated in some rows, from as little as 25%");
    free(text);
}

TEST(the_events_of_a_split_counter_are_scaled_one_by_one) {
    counters[FIRST_CHOSEN_COUNTER] = (counter){.name = "large", .term_count = 2, .factors = {1, 4}};
    counter_count = FIRST_CHOSEN_COUNTER + 1;
    counter_split(&counters[FIRST_CHOSEN_COUNTER]);
    assert_int_equal(counters_named_count(), FIRST_CHOSEN_COUNTER + 1);
    reading counts[MAX_COUNTERS] = {[FIRST_CHOSEN_COUNTER + 1] = {100, 1000, 500}, {10, 1000, 250}};
    assert_near(figures_of(counts).values[FIRST_CHOSEN_COUNTER], 200 + 4 * 40, 0);
    assert_near(figures_of(counts).coverage[FIRST_CHOSEN_COUNTER], 0.25, 0);
    counts[FIRST_CHOSEN_COUNTER + 2].running = 0;
    assert_true(isnan(figures_of(counts).values[FIRST_CHOSEN_COUNTER]));
}

TEST(real_and_hybrid_processors_are_told_from_virtual_ones) {
    assert_true(make_folders("software") && !counting_hardware_in(".").exists);
    assert_true(make_folders("cpu_core") && counting_hardware_in(".").exists &&
                !counting_hardware_in(".").is_hybrid);
    assert_true(make_folders("cpu_atom") && counting_hardware_in(".").is_hybrid);
}

TEST(endless_names_take_bounded_memory) {
    for (int i = 0; i < 3 * MAX_SITES_OF_A_KIND; i++) {
        char name[32];
        snprintf(name, sizeof name, "region %d", i);
        const site *found = site_find(SITE_REGION, NULL, "", name);
        assert_string_equal(found->name, i < MAX_SITES_OF_A_KIND ? name : "(all further names)");
    }
    assert_in_range(site_count(), MAX_SITES_OF_A_KIND, MAX_SITES_OF_A_KIND + 10);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(statistics_of_known_values),
                    cmocka_unit_test(only_what_goes_on_to_the_end_recurs),
                    cmocka_unit_test(formulas_become_factors),
                    cmocka_unit_test(more_events_than_counters_are_scaled_and_never_negative),
                    cmocka_unit_test(the_events_of_a_split_counter_are_scaled_one_by_one),
                    scratch_test(real_and_hybrid_processors_are_told_from_virtual_ones),
                    cmocka_unit_test(endless_names_take_bounded_memory))
