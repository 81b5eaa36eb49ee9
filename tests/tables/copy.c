/* Copies between layouts, capacities, kinds of memory and devices. */
#include "fixture.h"

#include <time.h>

static void expect_trip(weft_table *source, weft_table *middle, uint64_t rows) {
    weft_table *back =
        sample_create(test_queue, weft_table_schema(source)->layout, WEFT_MEMORY_PINNED, rows + 3, 2 * rows);
    assert_ok(weft_table_copy(test_queue, middle, source));
    assert_ok(weft_table_copy(test_queue, back, middle));
    assert_ok(weft_queue_wait(test_queue));
    sample_expect_many(back, rows);
    assert_false(measured(NULL, back, NULL).overflowed);
    weft_table_destroy(test_queue, back);
    weft_table_destroy(test_queue, middle);
}

TEST(any_layout_is_copied_to_any_layout_and_memory) {
    const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED, WEFT_MEMORY_HOST};
    for (int from = 0; from < 2 * LAYOUT_COUNT; from++) {
        weft_table *source = sample_create(test_queue, WEFT_SOA + from / 2, kinds[1 + from % 2], 1024, 1600);
        sample_add_many(source, 1001);
        for (int to = 0; to < 3 * LAYOUT_COUNT; to++) {
            expect_trip(source, sample_create(test_queue, WEFT_SOA + to / 3, kinds[to % 3], 1024, 1600),
                        1001);
            expect_trip(source, sample_create(test_queue, WEFT_SOA + to / 3, kinds[to % 3], 1001, 1777),
                        1001);
        }
        weft_table_destroy(test_queue, source);
    }
}

TEST(a_large_table_is_shared_among_blocks) {
    enum { ROWS = 70001 };
    weft_table *source = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, ROWS, 2 * (uint64_t)ROWS);
    sample_add_many(source, ROWS);
    for (weft_layout layout = WEFT_SOA; layout <= WEFT_TILED; layout++)
        expect_trip(source,
                    sample_create(test_queue, layout, WEFT_MEMORY_DEVICE, ROWS + 5, 2 * (uint64_t)ROWS),
                    ROWS);
    weft_table_destroy(test_queue, source);
}

static void expect_bulk_trip(weft_table *source, uint64_t capacity, uint64_t back_capacity) {
    const weft_layout layout = weft_table_schema(source)->layout;
    const uint64_t rows = measured(NULL, source, NULL).count,
                   values = measured(NULL, source, "cells").capacity;
    weft_table *middle = sample_create(test_queue, layout, WEFT_MEMORY_DEVICE, capacity, values);
    weft_table *back = sample_create(test_queue, layout, WEFT_MEMORY_PINNED, back_capacity, values);
    assert_ok(weft_table_copy_bulk(test_queue, middle, source));
    assert_ok(weft_table_copy_bulk(test_queue, back, middle));
    const weft_table_size size = measured(test_queue, back, NULL);
    assert_true(size.demand == rows && size.overflowed == (capacity < rows));
    sample_expect_many(back, capacity < rows ? capacity : rows);
    weft_table_destroy(test_queue, back);
    weft_table_destroy(test_queue, middle);
}

TEST(a_bulk_copy_gives_the_same_in_any_layout_and_capacity) {
    enum { ROWS = 30001, ROOM = ROWS + 100 };
    for (weft_layout layout = WEFT_SOA; layout <= WEFT_TILED; layout++) {
        weft_table *source = sample_create(test_queue, layout, WEFT_MEMORY_PINNED, ROOM, 2 * (uint64_t)ROWS);
        assert_true(weft_table_bytes(source) > 5 << 18);
        sample_add_many(source, ROWS);
        expect_bulk_trip(source, ROOM, ROOM);
        expect_bulk_trip(source, ROOM + 1000, ROWS);
        expect_bulk_trip(source, ROWS - 7, ROOM);
        weft_table_destroy(test_queue, source);
    }
}

TEST(scalars_are_copied_and_cleared) {
    weft_table *host = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, 3, 9);
    weft_table *device = sample_create(test_queue, WEFT_TILED, WEFT_MEMORY_DEVICE, 50, 50);
    sample_view view = sample_view_of(host);
    sample_add_many(host, 3);
    weft_scalar(view, run) = 9;
    weft_scalar(view, field) = 2.5;
    assert_ok(weft_table_copy(test_queue, device, host));
    assert_ok(weft_table_clear(test_queue, host));
    assert_ok(weft_queue_wait(test_queue));
    assert_true(weft_scalar(view, field) == 0 && weft_rows(view) == 0);
    assert_ok(weft_table_copy(test_queue, host, device));
    assert_ok(weft_queue_wait(test_queue));
    assert_true(weft_scalar(view, run) == 9 && weft_scalar(view, field) == 2.5 && weft_rows(view) == 3);
    weft_table_destroy(test_queue, host);
    weft_table_destroy(test_queue, device);
}

TEST(a_small_target_overflows_and_a_larger_one_remembers) {
    weft_table *source = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, 0, 0);
    weft_table *small = sample_create(test_queue, WEFT_AOS, WEFT_MEMORY_DEVICE, 6, 5);
    weft_table *large = sample_create(test_queue, WEFT_TILED, WEFT_MEMORY_PINNED, 99, 99);
    sample_add_many(source, 10); /* cells: 1 2 3 0 1 2 3 0 1 2; weights: 1 2 0 1 2 0 1 2 0 1 */
    assert_ok(weft_table_copy(test_queue, small, source));
    assert_ok(weft_table_copy(test_queue, large, small));
    weft_table_size rows = measured(test_queue, large, NULL);
    assert_true(rows.count == 6 && rows.demand == 10 && rows.overflowed);
    assert_int_equal(measured(NULL, large, "cells").demand, 15);
    const uint32_t cells[] = {1, 2, 0, 0, 0, 0}, weights[] = {1, 2, 0, 1, 0, 0};
    for (uint64_t row = 0; row < 6; row++)
        assert_true(sample_read(large, row).cells == cells[row] &&
                    sample_read(large, row).weights == weights[row]);

    bool grew = false;
    assert_ok(weft_table_grow_to_demand(test_queue, small, &grew));
    assert_true(grew);
    assert_ok(weft_table_grow_to_demand(test_queue, small, &grew));
    assert_false(grew);
    expect_trip(source, small, 10);
    weft_table_destroy(test_queue, source);
    weft_table_destroy(test_queue, large);
}

TEST(a_table_of_no_capacity_from_a_poisoned_pool_is_empty) {
    for (weft_memory_kind kind = WEFT_MEMORY_DEVICE; kind <= WEFT_MEMORY_HOST; kind++) {
        weft_resource *pool = NULL;
        weft_pool_options poisoned = {.size = sizeof poisoned, .poison = true};
        assert_ok(weft_pool_create(weft_driver_resource(test_device, kind), &poisoned, &pool));
        weft_table *table = NULL;
        weft_table_options options = {.size = sizeof options, .resource = pool};
        assert_ok(weft_table_create(test_queue, &sample_schema, &options, &table));
        weft_table_size rows = measured(test_queue, table, NULL),
                        cells = measured(test_queue, table, "cells");
        assert_true(rows.count == 0 && rows.demand == 0 && !rows.overflowed && cells.demand == 0);
        weft_table_destroy(test_queue, table);
        weft_resource_destroy(pool);
    }
}

TEST(a_graph_reads_the_sizes_when_it_runs) {
    weft_table *input = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, 3000, 6000);
    weft_table *device = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_DEVICE, 4000, 6000);
    weft_table *output = sample_create(test_queue, WEFT_AOS, WEFT_MEMORY_PINNED, 3500, 7000);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_table_copy(test_queue, device, input));
    assert_ok(weft_table_copy(test_queue, output, device));
    assert_fails(weft_table_measure(test_queue, device, NULL, &(weft_table_size){0}), WEFT_ERROR_STATE,
                 "size");
    assert_fails(weft_table_reserve(test_queue, device, 5000), WEFT_ERROR_STATE, "growing");
    assert_ok(weft_graph_end(graph));
    assert_int_equal(weft_graph_node_count(graph), 2);
    const uint64_t sizes[] = {3000, 0, 17};
    for (int run = 0; run < 3; run++) {
        assert_ok(weft_table_clear_now(input));
        sample_add_many(input, sizes[run]);
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        sample_expect_many(output, sizes[run]);
    }
    weft_graph_destroy(graph);
    weft_table_destroy(test_queue, input);
    weft_table_destroy(test_queue, device);
    weft_table_destroy(test_queue, output);
}

TEST(a_new_table_is_empty_whatever_follows_on_its_queue) {
    weft_queue *other = NULL;
    assert_ok(weft_queue_create(test_device, NULL, &other));
    weft_table *source = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, 9, 20);
    sample_add_many(source, 9);
    for (int round = 0; round < 4; round++) { /* each round reuses the blocks that the last one filled */
        weft_table *first = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_DEVICE, 9, 20);
        weft_table *second = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_DEVICE, 9, 20);
        if (round % 2)
            assert_ok(weft_table_copy(test_queue, first, source));
        assert_ok(weft_queue_follow(other, test_queue));
        assert_int_equal(measured(other, first, NULL).count, round % 2 ? 9 : 0);
        assert_int_equal(measured(other, second, NULL).count, 0);
        assert_ok(weft_table_copy(test_queue, first, source));
        assert_ok(weft_table_copy(test_queue, second, source));
        weft_table_destroy(test_queue, first);
        weft_table_destroy(test_queue, second);
    }
    weft_table_destroy(test_queue, source);
    weft_queue_destroy(other);
}

static void do_nothing(void *context) {
    (void)context;
}

static void linger(void *context) {
    (void)context;
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

/* Each round delays another of the queue's lanes, where a command without a barrier would fall behind. */
TEST(creating_growing_and_measuring_keep_their_place_on_an_unordered_queue) {
    weft_queue *queue = NULL;
    weft_queue_options unordered = {.size = sizeof unordered, .unordered = true};
    assert_ok(weft_queue_create(test_device, &unordered, &queue));
    weft_table *source = sample_create(queue, WEFT_SOA, WEFT_MEMORY_PINNED, 0, 0);
    sample_add_many(source, 9);
    for (int round = 0; round < 24; round++) {
        assert_ok(weft_call_host(queue, linger, NULL));
        for (int filler = 0; filler < round / 2; filler++)
            assert_ok(weft_call_host(queue, do_nothing, NULL));
        weft_table *table = sample_create(queue, WEFT_SOA, WEFT_MEMORY_DEVICE, 9, 20);
        assert_ok(weft_table_copy(queue, table, source));
        if (round % 2)
            assert_ok(weft_table_reserve(queue, table, 50));
        assert_int_equal(measured(queue, table, NULL).count, 9);
        assert_int_equal(measured(queue, table, NULL).count, 9);
        assert_ok(weft_table_clear(queue, table));
        assert_ok(weft_queue_wait(queue));
        weft_table_destroy(queue, table);
    }
    weft_table_destroy(queue, source);
    weft_queue_destroy(queue);
}

TEST(tables_are_copied_to_and_from_other_devices) {
    const char *names[] = {"serial", "check"};
    for (int index = 0; index < 2; index++) {
        weft_device *device = NULL;
        weft_queue *queue = NULL;
        assert_ok(weft_device_open(names[index], &device));
        assert_ok(weft_queue_create(device, NULL, &queue));
        weft_table *source = sample_create(queue, WEFT_AOS, WEFT_MEMORY_PINNED, 0, 0);
        weft_table *there = sample_create(queue, WEFT_TILED, WEFT_MEMORY_DEVICE, 333, 999);
        sample_add_many(source, 300);
        assert_ok(weft_queue_follow(test_queue, queue));
        assert_ok(weft_table_copy(test_queue, there, source));
        expect_trip(there, sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_DEVICE, 301, 600), 300);
        weft_table_destroy(test_queue, there);
        weft_table_destroy(queue, source);
        weft_queue_destroy(queue);
        weft_device_close(device);
    }
}

TEST_MAIN(cmocka_unit_test(any_layout_is_copied_to_any_layout_and_memory),
          cmocka_unit_test(a_large_table_is_shared_among_blocks),
          cmocka_unit_test(a_bulk_copy_gives_the_same_in_any_layout_and_capacity),
          cmocka_unit_test(scalars_are_copied_and_cleared),
          cmocka_unit_test(a_small_target_overflows_and_a_larger_one_remembers),
          cmocka_unit_test(a_table_of_no_capacity_from_a_poisoned_pool_is_empty),
          cmocka_unit_test(a_graph_reads_the_sizes_when_it_runs),
          cmocka_unit_test(a_new_table_is_empty_whatever_follows_on_its_queue),
          cmocka_unit_test(creating_growing_and_measuring_keep_their_place_on_an_unordered_queue),
          cmocka_unit_test(tables_are_copied_to_and_from_other_devices))
