/* Changing a graph without building it anew. */
#include "events/helpers.h"

static void record_adds(weft_graph *graph, uint32_t *word, uint32_t amount, int count) {
    assert_ok(weft_graph_begin(test_queue, graph));
    for (int i = 0; i < count; i++)
        assert_ok(WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = word, .amount = amount,
                              .delay = SLOW / 20));
    assert_ok(weft_graph_end(graph));
}

TEST(recording_again_does_not_reach_pending_launches) {
    uint32_t *word = new_words(1);
    weft_graph *graph = new_graph();
    for (uint32_t amount = 1; amount <= 20; amount++) {
        record_adds(graph, word, amount, 2);
        assert_ok(weft_graph_launch(test_queue, graph));
    }
    assert_int_equal(weft_graph_build_count(graph), 1);
    for (int count = 40; count > 0; count -= 13) {
        record_adds(graph, word, 1000, count);
        assert_ok(weft_graph_launch(test_queue, graph));
    }
    assert_int_equal(weft_graph_build_count(graph), 5);
    weft_graph_destroy(graph);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 2 * 210 + 1000 * (40 + 27 + 14 + 1));
    free_words(word);
}

TEST(recording_again_may_change_kernels_kinds_and_edges) {
    uint32_t *words = new_words(2);
    weft_queue *side = new_queue();
    weft_graph *graph = new_graph();
    for (int variant = 0; variant < 4; variant++) {
        words[0] = words[1] = 0;
        assert_ok(weft_graph_begin(test_queue, graph));
        assert_ok(weft_queue_follow(side, test_queue));
        if (variant == 0)
            assert_ok(weft_fill(test_queue, words, 0, sizeof *words));
        else if (variant < 3)
            assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, weft_blocks(1), .words = words));
        else
            add_slowly(test_queue, words, 1);
        if (variant < 2)
            add(side, &words[1], 1);
        else
            add_from(test_queue, &words[1], words);
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        assert_true(words[0] == (variant > 0) && words[1] == 1);
    }
    weft_graph_destroy(graph);
    weft_queue_destroy(side);
    free_words(words);
}

TEST(arguments_and_grids_change_in_place) {
    uint32_t *words = new_words(8), *second = words + 4;
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    const weft_node node = weft_graph_node_count(graph);
    assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, weft_blocks(1), .words = words));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_graph_set_grid(graph, node, weft_blocks(0)));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_graph_set_grid(graph, node, weft_blocks(3)));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_graph_set_argument(graph, node, "words", &second, sizeof second));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(WEFT_GRAPH_SET_LAUNCH(graph, node, mark_blocks, weft_blocks_3d(1, 2, 1), .words = words + 6));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(words, ((uint32_t[]){2, 2, 3, 0, 1, 2, 4, 101}), 8 * sizeof *words);
    assert_int_equal(weft_graph_build_count(graph), 1);
    weft_graph_destroy(graph);
    free_words(words);
}

TEST(copies_and_fills_change_in_place) {
    uint32_t *words = new_words(4);
    void *memory = NULL;
    weft_graph *graph = new_graph();
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, 8, &memory));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_fill(test_queue, memory, 1, 4));
    assert_ok(weft_copy(test_queue, words, memory, 4));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_graph_set_fill(graph, 0, memory, 2, 8));
    assert_ok(weft_graph_set_copy(graph, 1, words + 1, memory, 8));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(words, ((uint32_t[]){0x01010101, 0x02020202, 0x02020202, 0}), 4 * sizeof *words);
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, memory));
    free_words(words);
}

TEST(a_graph_outlives_memory_that_went_back_to_the_driver) {
    enum { BYTES = 4 << 20 };
    weft_resource *on_device = weft_driver_resource(test_device, WEFT_MEMORY_DEVICE),
                  *pinned = weft_driver_resource(test_device, WEFT_MEMORY_PINNED);
    weft_graph *graph = new_graph();
    for (uint8_t round = 0; round < 12; round++) {
        /* Twice the same size, which tends to get the same addresses. */
        const size_t bytes = (size_t)BYTES * (1 + round / 2 % 3);
        void *near = NULL, *far = NULL;
        assert_ok(weft_resource_allocate(test_queue, on_device, bytes, NULL, &near));
        assert_ok(weft_resource_allocate(test_queue, pinned, bytes, NULL, &far));
        if (round < 6) {
            assert_ok(weft_graph_begin(test_queue, graph));
            assert_ok(weft_fill(test_queue, near, 7, bytes));
            assert_ok(weft_copy(test_queue, far, near, bytes));
            assert_ok(weft_graph_end(graph));
        } else {
            assert_ok(weft_graph_set_fill(graph, 0, near, 7, bytes));
            assert_ok(weft_graph_set_copy(graph, 1, far, near, bytes));
        }
        uint8_t *last = (uint8_t *)far + bytes - 1;
        *last = 0;
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(*last, 7);
        assert_ok(weft_resource_free(test_queue, on_device, near));
        assert_ok(weft_resource_free(test_queue, pinned, far));
        assert_ok(weft_queue_wait(test_queue));
    }
    /* A driver's graph that refers to freed memory may well work, so the result alone proves little. */
    assert_int_equal(weft_graph_build_count(graph), test_device_is("cuda") ? 12 : 1);
    weft_graph_destroy(graph);
}

TEST(growing_a_table_does_not_strand_a_graph) {
    enum { COUNT = 500 };
    weft_table *table = NULL;
    weft_graph *graph = new_graph();
    assert_ok(weft_table_create(test_queue, &samples_schema,
                                &(weft_table_options){sizeof(weft_table_options), .capacity = 10}, &table));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(WEFT_LAUNCH(test_queue, add_samples, weft_cover(COUNT), .samples = samples_view_of(table),
                          .count = COUNT));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_table_grow_to_demand(test_queue, table, NULL));
    assert_ok(weft_table_clear(test_queue, table));

    const samples_view missing = {0}, grown = samples_view_of(table);
    assert_fails(weft_graph_set_argument(graph, 0, "samples", &missing, sizeof missing), WEFT_ERROR_ARGUMENT,
                 "left out");
    assert_ok(weft_graph_set_argument(graph, 0, "samples", &grown, sizeof grown));
    assert_ok(weft_graph_launch(test_queue, graph));
    weft_table_size size;
    assert_ok(weft_table_measure(test_queue, table, NULL, &size));
    assert_true(size.count == COUNT && !size.overflowed);
    assert_int_equal(weft_graph_build_count(graph), 1);
    weft_graph_destroy(graph);
    weft_table_destroy(test_queue, table);
}

TEST(the_event_of_a_node_can_be_replaced) {
    uint32_t *words = new_words(2);
    weft_queue *producer = new_queue();
    weft_event *old_wait = new_event(), *old_record = new_event(), *ready = new_event(),
               *done = new_timed_event();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_queue_wait_event(test_queue, old_wait));
    add_from(test_queue, &words[1], &words[0]);
    assert_ok(weft_event_record(test_queue, old_record));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_event_wait(old_record));
    weft_event_destroy(old_wait);
    weft_event_destroy(old_record);

    assert_ok(weft_graph_set_event(graph, 0, ready));
    assert_ok(weft_graph_set_event(graph, 2, done));
    add_slowly(producer, &words[0], 6);
    assert_ok(weft_event_record(producer, ready));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_event_wait(done));
    assert_int_equal(words[1], 6);
    assert_int_equal(weft_graph_build_count(graph), 1);
    weft_graph_destroy(graph);
    weft_event_destroy(ready);
    weft_event_destroy(done);
    weft_queue_destroy(producer);
    free_words(words);
}

TEST(a_refused_update_changes_nothing) {
    uint32_t *word = new_words(1);
    const uint64_t wide = 5;
    weft_event *event = new_event();
    weft_graph *graph = new_graph();
    record_adds(graph, word, 1, 1);
    assert_fails(weft_graph_set_grid(graph, 1, weft_blocks(1)), WEFT_ERROR_RANGE, "no node 1");
    assert_fails(weft_graph_set_grid(graph, 0, (weft_grid){0}), WEFT_ERROR_ARGUMENT, "weft_blocks");
    assert_fails(weft_graph_set_argument(graph, 0, "amonut", &wide, 4), WEFT_ERROR_ARGUMENT,
                 "no argument 'amonut'");
    assert_fails(weft_graph_set_argument(graph, 0, "amount", &wide, 8), WEFT_ERROR_ARGUMENT,
                 "4 bytes, not 8");
    assert_fails(WEFT_GRAPH_SET_LAUNCH(graph, 0, mark_blocks, weft_blocks(1), .words = word),
                 WEFT_ERROR_ARGUMENT, "launches 'add_late'");
    assert_fails(weft_graph_set_copy(graph, 0, word, &wide, 4), WEFT_ERROR_ARGUMENT, "a launch, not a copy");
    assert_fails(weft_graph_set_fill(graph, 0, word, 1, 4), WEFT_ERROR_ARGUMENT, "a launch, not a fill");
    assert_fails(weft_graph_set_event(graph, 0, event), WEFT_ERROR_ARGUMENT, "not a record or a wait");
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 1);
    weft_graph_destroy(graph);
    weft_event_destroy(event);
    free_words(word);
}

TEST_MAIN(cmocka_unit_test(recording_again_does_not_reach_pending_launches),
          cmocka_unit_test(recording_again_may_change_kernels_kinds_and_edges),
          cmocka_unit_test(arguments_and_grids_change_in_place),
          cmocka_unit_test(copies_and_fills_change_in_place),
          cmocka_unit_test(growing_a_table_does_not_strand_a_graph),
          cmocka_unit_test(a_graph_outlives_memory_that_went_back_to_the_driver),
          cmocka_unit_test(the_event_of_a_node_can_be_replaced),
          cmocka_unit_test(a_refused_update_changes_nothing))
