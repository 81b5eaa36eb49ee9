/* A negative count means nothing to do, as it does to C's `for`. */
#include "counts.kernel.c"

#include "scopes/transfer.h"

static const int32_t counts[] = {0, -1, -37, INT32_MIN};

static void expect_steps(int32_t count, int32_t expected) {
    int32_t steps[LOOP_COUNT], *on_device = device_zeros(sizeof steps);
    assert_ok(WEFT_LAUNCH(test_queue, count_steps, weft_blocks(1), .steps = on_device, .small = count,
                          .large = count));
    take_back(steps, on_device, sizeof steps);
    for (int loop = 0; loop < LOOP_COUNT; loop++)
        assert_int_equal(steps[loop], expected);
}

TEST(loops_take_no_steps) {
    expect_steps(1, 1);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect_steps(counts[i], 0);
}

TEST(collectives_see_no_elements) {
    const outcome before = {.keys = {3, 2, 1}, .values = {9, 8, 7}};
    const outcome expected = {.least = INT32_MAX,
                              .expanded = 4,
                              .keys = {3, 2, 1},
                              .values = {9, 8, 7},
                              .owners = {0, 0, 2, 2},
                              .items = {0, 1, 20, 21}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        outcome after, *on_device = device_copy_of(&before, sizeof before);
        assert_ok(
            WEFT_LAUNCH(test_queue, collect_nothing, weft_blocks(1), .out = on_device, .count = counts[i]));
        take_back(&after, on_device, sizeof after);
        assert_memory_equal(&after, &expected, offsetof(outcome, owners));
        assert_memory_equal(after.owners, expected.owners, 4 * sizeof(int32_t));
        assert_memory_equal(after.items, expected.items, 4 * sizeof(int32_t));
    }
}

TEST(tables_gain_no_rows_or_values) {
    const weft_table_options options = {
        .size = sizeof options, .memory = WEFT_MEMORY_PINNED, .capacity = 4, .value_capacity = 4};
    weft_table *table = NULL;
    assert_ok(weft_table_create(test_queue, &lists_schema, &options, &table));
    const lists_view view = lists_view_of(table);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        weft_index fitted = 1, *on_device = device_copy_of(&fitted, sizeof fitted);
        assert_ok(WEFT_LAUNCH(test_queue, reserve_nothing, weft_blocks(1), .table = view, .fitted = on_device,
                              .count = counts[i]));
        take_back(&fitted, on_device, sizeof fitted);
        assert_int_equal(fitted, 0);
        assert_int_equal(weft_demand(view), 1);
        assert_int_equal(weft_count(view, members, 0), 0);
        assert_false(weft_overflowed(view));
    }
    weft_table_destroy(test_queue, table);
}

TEST_MAIN(cmocka_unit_test(loops_take_no_steps), cmocka_unit_test(collectives_see_no_elements),
          cmocka_unit_test(tables_gain_no_rows_or_values))
