/* The algorithms over the columns of device tables, whose sizes the host does not know. */
#include "numbers.h"

typedef struct position {
    float x, y, z;
} position;

#define ITEMS(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint32_t, event)           \
    COLUMN(bool, is_good)             \
    COLUMN(float, key)                \
    COLUMN(int16_t, small)            \
    COLUMN(uint32_t, number)          \
    COLUMN(position, where)           \
    COLUMN(uint64_t, sum)             \
    JAGGED(uint32_t, cells)
WEFT_TABLE(items, ITEMS, WEFT_SOA);

enum { ROWS = 9001, CAPACITY = 10000, KEYS = 101 };

#define FOR_EACH_LAYOUT(layout) for (weft_layout layout = WEFT_SOA; layout <= WEFT_TILED; layout++)

WEFT_TABLE(row_items, ITEMS, WEFT_AOS);
WEFT_TABLE(tile_items, ITEMS, WEFT_TILED);

typedef struct tables {
    weft_table *host, *device;
} tables;

static items_row row_of(uint32_t number) {
    return (items_row){.is_good = number % 3 == 0,
                       .key = (float)(number * 37 % KEYS) - 50,
                       .small = (int16_t)number,
                       .number = number,
                       .where = {1, 2, (float)number},
                       .sum = number};
}

static tables make_tables(weft_layout layout) {
    tables made;
    weft_table_options options = {.size = sizeof options,
                                  .memory = WEFT_MEMORY_PINNED,
                                  .capacity = CAPACITY,
                                  .value_capacity = 2 * CAPACITY};
    assert_ok(weft_table_create(test_queue, &items_schema, &options, &made.host));
    for (uint32_t number = 0; number < ROWS; number++) {
        const items_row row = row_of(number);
        assert_ok(items_append(made.host, &row));
        assert_ok(weft_table_append_values(made.host, "cells", (uint32_t[]){number, number}, sizeof(uint32_t),
                                           number % 3));
    }
    options.memory = WEFT_MEMORY_DEVICE;
    const weft_schema *schema = layout == WEFT_SOA   ? &items_schema
                                : layout == WEFT_AOS ? &row_items_schema
                                                     : &tile_items_schema;
    assert_ok(weft_table_create(test_queue, schema, &options, &made.device));
    assert_ok(weft_table_copy(test_queue, made.device, made.host));
    return made;
}

static items_view fetch(tables both) {
    assert_ok(weft_table_copy(test_queue, both.host, both.device));
    assert_ok(weft_queue_wait(test_queue));
    return items_view_of(both.host);
}

static void destroy_tables(tables both) {
    weft_table_destroy(test_queue, both.host);
    weft_table_destroy(test_queue, both.device);
}

static weft_span column(tables both, const char *name) {
    weft_span span;
    assert_ok(weft_table_span(both.device, name, &span));
    return span;
}

static void check_row(items_view view, size_t index, uint32_t number) {
    const items_row row = row_of(number);
    assert_true(weft_at(view, is_good, index) == row.is_good && weft_at(view, key, index) == row.key);
    assert_true(weft_at(view, small, index) == row.small && weft_at(view, where, index).z == row.where.z);
    assert_int_equal(weft_at(view, sum, index), number);
    assert_int_equal(weft_count(view, cells, index), number % 3);
    for (size_t k = 0; k < number % 3; k++)
        assert_int_equal(weft_value(view, cells, index, k), number);
}

static void check_sorted(items_view view) {
    assert_int_equal(weft_rows(view), ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        check_row(view, i, weft_at(view, number, i));
        if (i > 0 && weft_at(view, key, i - 1) >= weft_at(view, key, i))
            assert_true(weft_at(view, key, i - 1) == weft_at(view, key, i) &&
                        weft_at(view, number, i - 1) < weft_at(view, number, i));
    }
}

TEST(a_table_is_sorted_stably_with_its_jagged_rows) {
    FOR_EACH_LAYOUT(layout) {
        const tables both = make_tables(layout);
        assert_ok(weft_table_sort(test_queue, both.device, "key", NULL));
        check_sorted(fetch(both));
        assert_ok(weft_table_sort(
            test_queue, both.device, "sum",
            &(weft_sort_options){.size = sizeof(weft_sort_options), .descending = true, .key_bits = 14}));
        const items_view view = fetch(both);
        for (uint32_t i = 0; i < ROWS; i++)
            check_row(view, i, ROWS - 1 - i);
        destroy_tables(both);
    }
}

TEST(a_sort_works_in_a_graph_and_on_an_unordered_queue) {
    const tables both = make_tables(WEFT_TILED);
    weft_graph *graph;
    weft_queue *unordered;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_table_sort(test_queue, both.device, "key", NULL));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_queue_create(test_device,
                                &(weft_queue_options){.size = sizeof(weft_queue_options), .unordered = true},
                                &unordered));
    for (int launch = 0; launch < 2; launch++) {
        assert_ok(weft_graph_launch(test_queue, graph));
        check_sorted(fetch(both));
        assert_ok(weft_table_sort(unordered, both.device, "number", NULL));
        assert_ok(weft_queue_wait(unordered));
        const items_view view = fetch(both);
        for (uint32_t i = 0; i < ROWS; i++)
            check_row(view, i, i);
    }
    weft_queue_destroy(unordered);
    weft_graph_destroy(graph);
    destroy_tables(both);
}

TEST(fill_and_scan_write_only_their_column) {
    FOR_EACH_LAYOUT(layout) {
        const tables both = make_tables(layout);
        assert_ok(weft_fill_span(test_queue, column(both, "where"), &(position){4, 5, 6}, sizeof(position)));
        assert_ok(weft_fill_span(test_queue, column(both, "small"), &(int16_t){-2}, sizeof(int16_t)));
        assert_ok(weft_fill_span(test_queue, column(both, "is_good"), &(bool){true}, sizeof(bool)));
        assert_ok(weft_inclusive_scan(test_queue, column(both, "sum"), column(both, "sum"), NULL));
        const items_view view = fetch(both);
        for (uint32_t i = 0; i < ROWS; i++) {
            assert_memory_equal(&weft_at(view, where, i), &((position){4, 5, 6}), sizeof(position));
            assert_true(weft_at(view, small, i) == -2 && weft_at(view, is_good, i));
            assert_int_equal(weft_at(view, sum, i), i * (i + 1) / 2);
            assert_true(weft_at(view, number, i) == i && weft_at(view, key, i) == row_of(i).key);
        }
        destroy_tables(both);
    }
}

TEST(reductions_and_histograms_see_only_the_live_rows) {
    FOR_EACH_LAYOUT(layout) {
        const tables both = make_tables(layout);
        numbers counts = numbers_create(WEFT_TYPE_UINT32, 2);
        uint64_t sum, last;
        assert_ok(weft_reduce(test_queue, WEFT_REDUCE_SUM, column(both, "sum"), &sum));
        assert_ok(weft_reduce(test_queue, WEFT_REDUCE_ARG_MAX, column(both, "number"), &last));
        assert_ok(weft_histogram(test_queue, counts.span, column(both, "is_good"), 0, 2));
        numbers_download(&counts);
        assert_int_equal(sum, ROWS * (ROWS - 1) / 2);
        assert_int_equal(last, ROWS - 1);
        assert_memory_equal(counts.host, ((uint32_t[]){6000, 3001}), 2 * sizeof(uint32_t));
        numbers_release(&counts);
        destroy_tables(both);
    }
}

TEST(a_selection_can_set_the_row_count_of_its_own_table) {
    FOR_EACH_LAYOUT(layout) {
        const tables both = make_tables(layout);
        const weft_span numbered = column(both, "number");
        const weft_condition is_good = {.tested = column(both, "is_good"), .comparison = WEFT_NOT_EQUAL};
        assert_ok(weft_select(test_queue, numbered, numbered, is_good, numbered.live));
        const items_view view = fetch(both);
        assert_int_equal(weft_rows(view), 3001);
        for (uint32_t i = 0; i < 3001; i++)
            assert_int_equal(weft_at(view, number, i), 3 * i);
        destroy_tables(both);
    }
}

TEST(sorting_refuses_what_is_no_column_of_numbers) {
    const tables both = make_tables(WEFT_SOA);
    assert_fails(weft_table_sort(test_queue, both.device, "where", NULL), WEFT_ERROR_ARGUMENT,
                 "where holds records");
    assert_fails(weft_table_sort(test_queue, both.device, "absent", NULL), WEFT_ERROR_ARGUMENT, "absent");
    assert_fails(weft_table_sort(test_queue, both.device, "cells", NULL), WEFT_ERROR_ARGUMENT, "cells");
    assert_fails(weft_table_sort(test_queue, both.device, NULL, NULL), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_table_sort(test_queue, NULL, "key", NULL), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_table_sort(NULL, both.device, "key", NULL), WEFT_ERROR_ARGUMENT, "queue is NULL");
    destroy_tables(both);
}

TEST(a_table_of_another_device_is_refused) {
    if (test_device_is("serial") || test_device_is("threads"))
        skip_test("the host reaches this device's memory");
    const tables both = make_tables(WEFT_SOA);
    weft_device *serial;
    weft_queue *queue;
    float sum;
    assert_ok(weft_device_open("serial", &serial));
    assert_ok(weft_queue_create(serial, NULL, &queue));
    assert_fails(weft_reduce(queue, WEFT_REDUCE_SUM, column(both, "key"), &sum), WEFT_ERROR_ARGUMENT,
                 "table 'items'");
    assert_fails(weft_table_sort(queue, both.device, "key", NULL), WEFT_ERROR_ARGUMENT, "serial");
    weft_queue_destroy(queue);
    weft_device_close(serial);
    destroy_tables(both);
}

TEST_MAIN(cmocka_unit_test(a_table_is_sorted_stably_with_its_jagged_rows),
          cmocka_unit_test(a_sort_works_in_a_graph_and_on_an_unordered_queue),
          cmocka_unit_test(fill_and_scan_write_only_their_column),
          cmocka_unit_test(reductions_and_histograms_see_only_the_live_rows),
          cmocka_unit_test(a_selection_can_set_the_row_count_of_its_own_table),
          cmocka_unit_test(sorting_refuses_what_is_no_column_of_numbers),
          cmocka_unit_test(a_table_of_another_device_is_refused))
