/* What the check device finds by seeing every load and store: each mistake under ten seeds, and none in its
 * twin. */
#include "cases.h"
#include "harness/test.h"
#include "kernels.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

enum { SEEDS = 10 };

static void set_seed(int seed) {
    char text[16];
    (void)snprintf(text, sizeof text, "%d", seed);
    assert_int_equal(setenv("WEFT_CHECK_SEED", text, 1), 0);
}

static int line_of(const char *tag) {
    char comment[64], *source = read_whole_file(getenv("CASES_SOURCE"), NULL);
    assert_non_null(source);
    (void)snprintf(comment, sizeof comment, "/* %s */\n", tag);
    const char *found = strstr(source, comment);
    assert_non_null(found);
    int line = 1;
    for (const char *letter = source; letter < found; letter++)
        line += *letter == '\n';
    free(source);
    return line;
}

static void expect_line(const char *report, const char *tag) {
    char followed_by_colon[64], followed_by_comma[64];
    (void)snprintf(followed_by_colon, sizeof followed_by_colon, "cases.kernel.c:%d:", line_of(tag));
    (void)snprintf(followed_by_comma, sizeof followed_by_comma, "cases.kernel.c:%d,", line_of(tag));
    if (!strstr(report, followed_by_comma))
        assert_contains(report, followed_by_colon);
}

static void expect_report(const mistake_case *chosen) {
    char report[REPORT_BYTES];
    if (mistake_case_run(chosen, "check", true, report) != WEFT_ERROR_DEVICE)
        fail_msg("'%s' was not reported with seed %s: %s", chosen->name, getenv("WEFT_CHECK_SEED"), report);
    assert_contains(report, chosen->kernel->name);
    for (int i = 0; i < 3 && chosen->words[i]; i++)
        assert_contains(report, chosen->words[i]);
    for (int i = 0; i < 2 && chosen->tags[i]; i++)
        expect_line(report, chosen->tags[i]);
}

static void expect_silence(const mistake_case *chosen, bool is_planted) {
    char report[REPORT_BYTES];
    if (mistake_case_run(chosen, "check", is_planted, report) != WEFT_OK)
        fail_msg("'%s' was reported: %s", chosen->name, report);
}

TEST(each_mistake_is_reported_under_every_seed) {
    for (size_t i = 0; i < mistake_case_count; i++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            set_seed(seed);
            expect_report(&mistake_cases[i]);
        }
    }
}

TEST(no_correct_twin_is_reported) {
    for (size_t i = 0; i < mistake_case_count; i++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            set_seed(seed);
            expect_silence(&mistake_cases[i], false);
        }
    }
}

static const mistake_case *case_named(const char *name) {
    const mistake_case *each = mistake_cases;
    while (strcmp(each->name, name) != 0)
        each++;
    return each;
}

TEST(a_variable_turns_the_checks_off) {
    weft_device *device = NULL;
    assert_int_equal(setenv("WEFT_CHECK_ACCESSES", "0", 1), 0);
    expect_silence(case_named("missing_barrier"), true);
    expect_silence(case_named("beside_a_fill"), true);
    expect_silence(case_named("conversion"), true);
    expect_silence(case_named("tuned_assertion"), true);
    assert_int_equal(setenv("WEFT_CHECK_ACCESSES", "no", 1), 0);
    assert_fails(weft_device_open("check", &device), WEFT_ERROR_ARGUMENT, "WEFT_CHECK_ACCESSES is 'no'");
    assert_int_equal(unsetenv("WEFT_CHECK_ACCESSES"), 0);
}

TEST(a_rehearsal_leaves_nothing_behind) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_table *table = NULL;
    int32_t *words = NULL;
    assert_ok(weft_device_open("check", &device));
    assert_ok(weft_queue_create(device, NULL, &queue));
    assert_ok(weft_table_create(queue, &hits_schema, NULL, &table));
    assert_ok(weft_allocate(queue, WEFT_MEMORY_MANAGED, (WORDS + 1) * sizeof *words, (void **)&words));
    assert_ok(weft_fill(queue, words, 0, (WORDS + 1) * sizeof *words));
    for (int launch = 0; launch < 3; launch++)
        assert_ok(WEFT_LAUNCH(queue, increment, weft_blocks(BLOCKS), .words = words,
                              .flags = (uint32_t *)words + WORDS, .hits = hits_view_of(table)));
    assert_ok(weft_queue_wait(queue));
    for (int i = 0; i <= WORDS; i++)
        assert_int_equal(words[i], 3);
    assert_ok(weft_free(queue, words));
    weft_table_destroy(queue, table);
    weft_queue_destroy(queue);
    weft_device_close(device);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(each_mistake_is_reported_under_every_seed),
                    cmocka_unit_test(no_correct_twin_is_reported),
                    cmocka_unit_test(a_variable_turns_the_checks_off),
                    cmocka_unit_test(a_rehearsal_leaves_nothing_behind))
