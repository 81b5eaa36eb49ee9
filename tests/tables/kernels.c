/* Views, appending and overflow in kernels. Built once for each layout. */
#include "kernels.h"

#include "harness/test.h"

#include <weft/memory.h>
#include <weft/weft.h>

enum { LANES = 1000, LANE_PARTS = 1500, MAX_KEYS = 3 * LANES, MAX_OWNED = 16 };

static weft_table *owned[MAX_OWNED];
static int owned_count;

static int destroy_owned(void **state) {
    (void)state;
    while (owned_count > 0)
        weft_table_destroy(test_queue, owned[--owned_count]);
    return 0;
}

static weft_table *create_with(const weft_schema *schema, weft_table_options options) {
    options.size = sizeof options;
    assert_in_range(owned_count, 0, MAX_OWNED - 1);
    assert_ok(weft_table_create(test_queue, schema, &options, &owned[owned_count]));
    return owned[owned_count++];
}

static weft_table *create(weft_memory_kind memory, uint64_t rows, uint64_t values) {
    return create_with(&items_schema,
                       (weft_table_options){.memory = memory, .capacity = rows, .value_capacity = values});
}

static weft_table_size measured(const weft_table *table, const char *jagged) {
    weft_table_size size = {0};
    assert_ok(weft_table_measure(test_queue, table, jagged, &size));
    return size;
}

static items_const_view fetch(const weft_table *table) {
    weft_table *host =
        create(WEFT_MEMORY_PINNED, weft_table_capacity(table) + 7, measured(table, "parts").capacity + 7);
    assert_ok(weft_table_copy(test_queue, host, table));
    assert_ok(weft_queue_wait(test_queue));
    return items_const_view_of(host);
}

static void launch_produce(weft_table *table, uint32_t lanes, uint32_t each) {
    assert_ok(WEFT_LAUNCH(test_queue, produce, weft_blocks(3), .target = items_view_of(table), .lanes = lanes,
                          .each = each));
}

/* Checks that the rows are distinct and whole, and counts those that lost their parts. */
static uint64_t count_emptied(items_const_view view) {
    bool seen[MAX_KEYS] = {0};
    uint64_t emptied = 0;
    for (uint64_t row = 0; row < weft_rows(view); row++) {
        uint32_t key = weft_at(view, key, row);
        assert_true(key < MAX_KEYS && !seen[key]);
        seen[key] = true;
        assert_true(weft_at(view, odd, row) == key % 2 && weft_at(view, place, row)[0] == (float)key);
        assert_int_equal(weft_count(view, unused, row), 0);
        uint64_t parts = weft_count(view, parts, row);
        assert_true(parts == key % 4 || parts == 0);
        emptied += parts != key % 4;
        for (uint64_t part = 0; part < parts; part++)
            assert_int_equal(weft_value(view, parts, row, part), key + part);
    }
    return emptied;
}

TEST(the_build_chooses_the_layout) {
    assert_int_equal(items_schema.layout, EXPECTED_LAYOUT);
}

TEST(lanes_append_rows_with_their_values) {
    for (uint32_t each = 1; each <= 3; each += 2) {
        weft_table *table = create(WEFT_MEMORY_DEVICE, (uint64_t)LANES * each, (uint64_t)LANE_PARTS * each);
        launch_produce(table, LANES, each);
        items_const_view view = fetch(table);
        assert_int_equal(weft_rows(view), LANES * each);
        assert_false(weft_overflowed(view));
        assert_int_equal(count_emptied(view), 0);
    }
}

TEST(appending_past_the_capacity_touches_nothing_and_the_next_stage_can_tell) {
    weft_resource *guarded = NULL;
    assert_ok(weft_debug_create(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), NULL, &guarded));
    weft_table *table =
        create_with(&items_schema,
                    (weft_table_options){.capacity = 100, .value_capacity = LANE_PARTS, .resource = guarded});
    weft_table *next = create(WEFT_MEMORY_DEVICE, 200, 0);
    launch_produce(table, LANES, 1);
    assert_ok(WEFT_LAUNCH(test_queue, transform, weft_cover(100), .target = items_view_of(next),
                          .source = items_const_view_of(table)));
    items_const_view first = fetch(table), second = fetch(next);
    assert_true(weft_rows(first) == 100 && weft_demand(first) == LANES && weft_overflowed(first));
    assert_int_equal(count_emptied(first), 0);
    assert_true(weft_rows(second) == 100 && weft_demand(second) == 100 && weft_overflowed(second));
    assert_ok(weft_debug_check(guarded));
    destroy_owned(NULL);
    weft_resource_destroy(guarded);
}

TEST(a_row_whose_values_do_not_fit_is_empty) {
    weft_table *table = create(WEFT_MEMORY_DEVICE, LANES, 100);
    launch_produce(table, LANES, 1);
    items_const_view view = fetch(table);
    assert_true(weft_rows(view) == LANES && weft_overflowed(view));
    assert_in_range(count_emptied(view), 650, 750 - 33);
    assert_int_equal(measured(table, "parts").demand, LANE_PARTS);
}

TEST(a_loop_reads_its_own_row_and_others) {
    const uint64_t sizes[] = {1, 15, 16, 1003};
    for (int index = 0; index < 4; index++) {
        weft_table *source = create(WEFT_MEMORY_PINNED, 0, 0),
                   *target = create(WEFT_MEMORY_DEVICE, sizes[index], 0);
        for (uint32_t row = 0; row < sizes[index]; row++)
            assert_ok(items_append(
                source, &(items_row){.odd = row % 3 == 1, .key = row * row, .place = {(float)row}}));
        weft_scalar(items_view_of(source), scale) = 0.5F;
        assert_ok(WEFT_LAUNCH(test_queue, transform, weft_blocks(3), .target = items_view_of(target),
                              .source = items_const_view_of(source)));
        items_const_view view = fetch(target);
        assert_true(weft_rows(view) == sizes[index] && !weft_overflowed(view));
        for (uint64_t row = 0, mirror = sizes[index] - 1; row < sizes[index]; row++, mirror--) {
            assert_int_equal(weft_at(view, key, row), row * row);
            assert_true(row % 3 == 1 || (weft_at(view, room, row) == row * row + mirror * mirror &&
                                         weft_at(view, place, row)[1] == 0.5F * (float)row));
        }
    }
}

typedef struct chain {
    weft_table *tables[2];
    int runs;
} chain;

static weft_status run_chain(weft_queue *queue, void *context) {
    chain *job = context;
    job->runs++;
    launch_produce(job->tables[0], LANES, 1);
    return WEFT_LAUNCH(queue, transform, weft_cover(LANES), .target = items_view_of(job->tables[1]),
                       .source = items_const_view_of(job->tables[0]));
}

TEST(a_chain_is_run_until_it_fits) {
    chain job = {{create(WEFT_MEMORY_DEVICE, 10, 0), create(WEFT_MEMORY_DEVICE, 0, 0)}, 0};
    assert_fails(weft_table_run_until_fits(test_queue, job.tables + 1, 1, run_chain, &job),
                 WEFT_ERROR_OVERFLOW, "not listed");
    job.runs = 0;
    assert_ok(weft_table_run_until_fits(test_queue, job.tables, 2, run_chain, &job));
    assert_int_equal(job.runs, 3);
    assert_int_equal(count_emptied(fetch(job.tables[0])), 0);
    assert_int_equal(measured(job.tables[1], NULL).count, LANES);
}

static uint32_t launch_deal(weft_table *table, uint32_t count, uint32_t rows) {
    uint32_t *refused = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof *refused, (void **)&refused));
    assert_ok(weft_fill(test_queue, refused, 0, sizeof *refused));
    assert_ok(WEFT_LAUNCH(test_queue, deal, weft_blocks(4), .target = items_view_of(table), .count = count,
                          .rows = rows, .refused = refused));
    uint32_t result = 0;
    assert_ok(weft_copy(test_queue, &result, refused, sizeof result));
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_free(test_queue, refused));
    return result;
}

static void expect_dealt(items_const_view view, uint64_t row, uint64_t count, uint32_t rows) {
    assert_int_equal(weft_count(view, parts, row), count);
    assert_int_equal(weft_count(view, unused, row), 0);
    for (uint64_t part = 0; part < count; part++) {
        assert_int_equal(weft_value(view, parts, row, part) % rows, row);
        for (uint64_t earlier = 0; earlier < part; earlier++)
            assert_int_not_equal(weft_value(view, parts, row, part), weft_value(view, parts, row, earlier));
    }
}

static void expect_rooms_travel(const uint32_t *rooms, uint32_t rows, weft_memory_kind first,
                                weft_memory_kind second) {
    weft_table *prepared = create(first, rows, 5), *filled = create(second, rows + 1, 6);
    assert_ok(weft_table_set_rooms(test_queue, prepared, "parts", rooms, rows));
    assert_ok(weft_table_copy(test_queue, filled, prepared));
    weft_table *device = second == WEFT_MEMORY_DEVICE ? filled : prepared;
    if (device == prepared)
        assert_ok(weft_table_copy(test_queue, prepared, filled));
    uint32_t total = 0, refused = launch_deal(device, 200 * rows, rows);
    items_const_view view = fetch(device);
    assert_int_equal(weft_rows(view), rows);
    for (uint32_t row = 0; row < rows; row++) {
        expect_dealt(view, row, rooms[row], rows);
        total += rooms[row];
    }
    assert_int_equal(refused, 200 * rows - total);
    assert_int_equal(weft_overflowed(view), refused != 0);
    destroy_owned(NULL);
}

TEST(rooms_and_sizes_survive_copies_both_ways) {
    const uint32_t mixed[] = {0, 3, 0, 2}, none[] = {0, 0, 0};
    for (int way = 0; way < 2; way++) {
        weft_memory_kind first = way ? WEFT_MEMORY_DEVICE : WEFT_MEMORY_HOST;
        weft_memory_kind second = way ? WEFT_MEMORY_PINNED : WEFT_MEMORY_DEVICE;
        expect_rooms_travel(mixed, 4, first, second);
        expect_rooms_travel(none, 3, first, second);
        expect_rooms_travel(NULL, 0, first, second);
    }
}

TEST(rows_that_are_partly_full_keep_their_sizes_in_a_larger_table) {
    weft_table *table = create(WEFT_MEMORY_DEVICE, 2, 8), *larger = create(WEFT_MEMORY_DEVICE, 50, 80);
    assert_ok(weft_table_set_rooms(test_queue, table, "parts", (const uint32_t[]){4, 4}, 2));
    assert_int_equal(launch_deal(table, 2, 2), 0);
    assert_int_equal(launch_deal(table, 2, 1), 0);
    assert_ok(weft_table_copy(test_queue, larger, table));
    items_const_view view = fetch(larger);
    assert_true(weft_rows(view) == 2 && weft_count(view, parts, 0) == 3 && weft_count(view, parts, 1) == 1);
    assert_false(weft_overflowed(view));
    assert_int_equal(launch_deal(larger, 8, 2), 4);
}

TEST(rooms_come_from_a_column_on_the_device) {
    /* More stretches than the scan has lanes, but for the check device, which would take long over them. */
    const uint32_t rows = test_device_is("check") ? 5000 : 270000;
    weft_table *source = create(WEFT_MEMORY_DEVICE, rows, 2 * (uint64_t)rows);
    weft_table *small = create(WEFT_MEMORY_DEVICE, 900, 1000);
    launch_produce(source, rows, 1);
    assert_ok(weft_table_set_rooms_from(test_queue, small, "parts", source, "room"));
    assert_ok(weft_table_set_rooms_from(test_queue, source, "parts", source, "room"));
    assert_int_equal(launch_deal(source, 4 * rows, rows), 2 * rows);
    (void)launch_deal(small, 4 * 900, 900);
    assert_true(measured(small, NULL).demand == rows &&
                measured(small, "parts").demand == 2 * (uint64_t)rows);
    items_const_view whole = fetch(source), part = fetch(small);
    for (uint64_t row = 0, end = 0; row < rows; row++) {
        uint32_t room = weft_at(whole, room, row);
        expect_dealt(whole, row, room, rows);
        end += room;
        if (row < 900)
            expect_dealt(part, row, end <= 1000 ? room : 0, 900);
    }
}

TEST(a_push_into_a_row_without_room_is_refused) {
    weft_table *table = create(WEFT_MEMORY_DEVICE, 8, 100);
    launch_produce(table, 8, 1);
    assert_int_equal(launch_deal(table, 20, 10), 20);
    items_const_view view = fetch(table);
    assert_true(count_emptied(view) == 0 && weft_overflowed(view));
}

TEST(a_kernel_refuses_a_table_of_another_layout) {
    weft_schema other = items_schema;
    other.layout = other.layout % WEFT_TILED + 1;
    weft_table *table = create_with(&other, (weft_table_options){.capacity = 4});
    assert_fails(WEFT_LAUNCH(test_queue, produce, weft_blocks(1), .target = items_view_of(table)),
                 WEFT_ERROR_ARGUMENT, "items");
    assert_fails(WEFT_LAUNCH(test_queue, produce, weft_blocks(1), .target = items_view_of(NULL)),
                 WEFT_ERROR_ARGUMENT, "target");
}

#define OWNING(name) cmocka_unit_test_teardown(name, destroy_owned)
TEST_MAIN(OWNING(the_build_chooses_the_layout), OWNING(lanes_append_rows_with_their_values),
          OWNING(appending_past_the_capacity_touches_nothing_and_the_next_stage_can_tell),
          OWNING(a_row_whose_values_do_not_fit_is_empty), OWNING(a_loop_reads_its_own_row_and_others),
          OWNING(a_chain_is_run_until_it_fits), OWNING(rooms_and_sizes_survive_copies_both_ways),
          OWNING(rows_that_are_partly_full_keep_their_sizes_in_a_larger_table),
          OWNING(rooms_come_from_a_column_on_the_device), OWNING(a_push_into_a_row_without_room_is_refused),
          OWNING(a_kernel_refuses_a_table_of_another_layout))
