/* Recording and launching graphs. */
#include "events/helpers.h"

#include <stdlib.h>
#include <weft/algorithms.h>

static void launch_and_wait(weft_graph *graph) {
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

TEST(recorded_commands_run_at_each_launch_and_not_before) {
    uint32_t *words = new_words(3);
    void *scratch = NULL;
    int calls = 0;
    weft_graph *graph = new_graph();
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof(uint32_t), &scratch));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_fill(test_queue, scratch, 1, sizeof(uint32_t)));
    add_slowly(test_queue, scratch, 1);
    assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, weft_cover(0), .words = words));
    assert_ok(weft_copy(test_queue, NULL, NULL, 0));
    assert_ok(weft_copy(test_queue, &words[1], scratch, sizeof(uint32_t)));
    assert_ok(weft_call_host(test_queue, count_call, &calls));
    add_from(test_queue, &words[2], &words[1]);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(words[2] + (uint32_t)calls, 0);
    assert_int_equal(weft_graph_node_count(graph), 7);
    for (int i = 0; i < 2; i++)
        assert_ok(weft_graph_launch(test_queue, graph));
    launch_and_wait(graph);
    assert_true(calls == 3 && words[0] == 0);
    assert_int_equal(words[2], 3 * 0x01010102);
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, scratch));
    free_words(words);
}

TEST(an_empty_graph_can_be_launched) {
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_graph_end(graph));
    launch_and_wait(graph);
    weft_graph_destroy(graph);
}

static char *draw(const weft_graph *graph) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    assert_ok(weft_graph_write_dot(graph, stream));
    fclose(stream);
    return text;
}

TEST(branches_fork_and_join_through_events) {
    uint32_t *words = new_words(4);
    weft_queue *side = new_queue();
    weft_event *forked = new_event(), *joined = new_event();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    add_slowly(test_queue, &words[0], 1);
    assert_ok(weft_event_record(test_queue, forked));
    assert_ok(weft_queue_wait_event(side, forked));
    assert_ok(
        WEFT_LAUNCH(side, add_late, weft_blocks(1), .target = &words[1], .source = words, .delay = SLOW));
    assert_ok(weft_event_record(side, joined));
    add_from(test_queue, &words[2], &words[0]);
    assert_ok(weft_queue_wait_event(test_queue, joined));
    add_from(test_queue, &words[3], &words[1]);
    assert_ok(weft_graph_end(graph));
    assert_true(is_idle(side));
    launch_and_wait(graph);
    launch_and_wait(graph);
    assert_memory_equal(words, ((uint32_t[]){2, 3, 3, 4}), 4 * sizeof *words);

    char *drawing = draw(graph);
    static const char *const parts[] = {"0: add_late", "n0 -> n1", "n1 -> n2",
                                        "n1 -> n4",    "n3 -> n5", "n4 -> n5"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_contains(drawing, parts[i]);
    free(drawing);
    weft_graph_destroy(graph);
    weft_event_destroy(forked);
    weft_event_destroy(joined);
    weft_queue_destroy(side);
    free_words(words);
}

TEST(a_launch_ends_only_when_every_branch_has) {
    uint32_t *words = new_words(3);
    weft_queue *side = new_unordered_queue();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_queue_follow(side, test_queue));
    add_slowly(side, &words[0], 4);
    add(test_queue, &words[1], 1);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(side, graph));
    assert_ok(weft_queue_barrier(side, NULL, 0, NULL));
    add_from(side, &words[2], &words[0]);
    weft_queue_destroy(side);
    assert_int_equal(words[2], 4);
    weft_graph_destroy(graph);
    free_words(words);
}

TEST(reductions_on_parallel_branches_have_scratch_of_their_own) {
    const uint32_t count = 20000, launches = test_device_is("check") ? 5 : 1000;
    uint32_t *values = new_words(2 * count), *sums = new_words(5);
    for (uint32_t i = 0; i < 2 * count; i++)
        values[i] = i < count ? 1 : 3;
    sums[4] = 77;
    weft_queue *side = new_queue();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_queue_follow(side, test_queue));
    for (uint32_t i = 0; i < 2; i++) {
        weft_queue *branch = i ? side : test_queue;
        assert_ok(weft_reduce(branch, WEFT_REDUCE_SUM,
                              weft_array(values + i * count, WEFT_TYPE_UINT32, count), &sums[i]));
        add_from(branch, &sums[2 + i], &sums[i]);
    }
    assert_ok(weft_reduce(side, WEFT_REDUCE_SUM, weft_array(values, WEFT_TYPE_UINT32, 0), &sums[4]));
    assert_ok(weft_graph_end(graph));
    for (uint32_t i = 1; i < launches; i++)
        assert_ok(weft_graph_launch(test_queue, graph));
    launch_and_wait(graph);
    const uint32_t expected[] = {count, 3 * count, launches * count, launches * 3 * count, 0};
    assert_memory_equal(sums, expected, sizeof expected);
    weft_graph_destroy(graph);
    weft_queue_destroy(side);
    free_words(values);
    free_words(sums);
}

TEST(launches_on_different_queues_do_not_overlap) {
    uint32_t *words = new_words(2);
    weft_queue *queues[] = {new_queue(), new_queue(), new_unordered_queue()};
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = words, .source = words, .amount = 1,
                          .delay = SLOW));
    assert_ok(weft_graph_end(graph));
    for (int i = 0; i < 9; i++)
        assert_ok(weft_graph_launch(queues[i % 3], graph));
    for (int i = 2; i >= 0; i--)
        weft_queue_destroy(queues[i]);
    assert_int_equal(words[0], (1 << 9) - 1);
    launch_and_wait(graph);
    weft_graph_destroy(graph);
    free_words(words);
}

static void check_event_nodes(weft_queue *producer) {
    uint32_t *words = new_words(2);
    weft_event *ready = NULL, *done = new_event();
    assert_ok(weft_event_create(weft_queue_device(producer), NULL, &ready));
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_queue_wait_event(test_queue, ready));
    assert_ok(WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = &words[1], .source = words,
                          .delay = SLOW));
    assert_ok(weft_event_record(test_queue, done));
    assert_ok(weft_graph_end(graph));
    launch_and_wait(graph);
    for (uint32_t round = 1; round <= 4; round++) {
        add_slowly(producer, &words[0], 1);
        assert_ok(weft_event_record(producer, ready));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_event_wait(done));
        assert_int_equal(words[1], round * (round + 1) / 2);
    }
    assert_int_equal(weft_graph_build_count(graph), 1);
    weft_graph_destroy(graph);
    weft_event_destroy(ready);
    weft_event_destroy(done);
    weft_queue_destroy(producer);
    free_words(words);
}

TEST(event_nodes_use_the_records_of_each_launch) {
    check_event_nodes(new_queue());
    check_event_nodes(new_queue_on(other_device_name()));
}

TEST(a_wait_node_keeps_to_the_record_of_its_launch) {
    skip_if_synchronous();
    weft_queue *held = new_queue(), *waiting = new_queue();
    weft_event *event = new_event();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(waiting, graph));
    assert_ok(weft_queue_wait_event(waiting, event));
    assert_ok(weft_graph_end(graph));
    launch_and_wait(graph);
    gate gate;
    gate_shut(&gate, held);
    assert_ok(weft_event_record(held, event));
    assert_ok(weft_graph_launch(waiting, graph));
    assert_ok(weft_event_record(test_queue, event));
    assert_ok(weft_event_wait(event));
    sleep_milliseconds(5);
    assert_false(is_idle(waiting));
    gate_open(&gate);
    weft_queue_destroy(waiting);
    weft_queue_destroy(held);
    weft_graph_destroy(graph);
    weft_event_destroy(event);
}

TEST(timed_events_measure_a_part_of_a_graph) {
    uint32_t *word = new_words(1);
    weft_event *start = new_timed_event(), *stop = new_timed_event();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_event_record(test_queue, start));
    add_slowly(test_queue, word, 1);
    assert_ok(weft_event_record(test_queue, stop));
    assert_ok(weft_graph_end(graph));
    double seconds = 0;
    assert_fails(weft_event_elapsed(start, stop, &seconds), WEFT_ERROR_STATE, "never recorded");
    launch_and_wait(graph);
    assert_ok(weft_event_elapsed(start, stop, &seconds));
    assert_true(seconds > SLOW * 1e-10);
    weft_event_destroy(start);
    weft_event_destroy(stop);
    launch_and_wait(graph);
    assert_int_equal(*word, 2);
    weft_graph_destroy(graph);
    free_words(word);
}

TEST(destroying_a_pending_graph_neither_blocks_nor_frees_its_scratch) {
    skip_if_synchronous();
    uint32_t *word = new_words(1);
    void *scratch = NULL, *next = NULL;
    weft_queue *queue = new_queue();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(queue, graph));
    assert_ok(weft_allocate(queue, WEFT_MEMORY_DEVICE, sizeof *word, &scratch));
    assert_ok(weft_fill(queue, scratch, 2, sizeof *word));
    add_from(queue, word, scratch);
    assert_ok(weft_free(queue, scratch));
    assert_ok(weft_graph_end(graph));
    launch_and_wait(graph);
    gate gate;
    gate_shut(&gate, queue);
    assert_ok(weft_graph_launch(queue, graph));
    weft_graph_destroy(graph);
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof *word, &next));
    gate_open(&gate);
    assert_ptr_not_equal(next, scratch);
    weft_queue_destroy(queue);
    assert_int_equal(*word, 2 * 0x02020202);
    assert_ok(weft_free(test_queue, next));
    free_words(word);
}

TEST(what_cannot_be_recorded_is_refused_and_the_recording_goes_on) {
    uint32_t *word = new_words(1);
    weft_queue *outside = new_queue(), *foreign = new_queue_on(other_device_name());
    weft_graph *graph = new_graph(), *inner = new_graph();
    weft_event *event = new_event();
    weft_stopwatch *stopwatch = NULL;
    bool answer = false;
    assert_ok(weft_stopwatch_create(test_queue, &stopwatch));
    assert_fails(weft_graph_launch(test_queue, graph), WEFT_ERROR_STATE, "has not been recorded");
    assert_fails(weft_graph_end(graph), WEFT_ERROR_STATE, "not being recorded");
    assert_ok(weft_graph_begin(test_queue, inner));
    assert_ok(weft_graph_end(inner));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_event_record(test_queue, event));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_STATE, "cannot be recorded");
    assert_fails(weft_queue_is_idle(test_queue, &answer), WEFT_ERROR_STATE, "cannot be recorded");
    assert_fails(weft_graph_launch(test_queue, inner), WEFT_ERROR_STATE, "cannot be recorded");
    assert_fails(weft_stopwatch_start(stopwatch), WEFT_ERROR_STATE, "cannot be recorded");
    assert_fails(weft_queue_follow(test_queue, outside), WEFT_ERROR_STATE, "outside the graph");
    assert_fails(weft_queue_wait_event(foreign, event), WEFT_ERROR_ARGUMENT, "cannot record");
    assert_fails(weft_event_wait(event), WEFT_ERROR_STATE, "still being recorded");
    assert_fails(weft_graph_launch(outside, graph), WEFT_ERROR_STATE, "still being recorded");
    assert_fails(weft_graph_begin(outside, graph), WEFT_ERROR_STATE, "already being recorded");
    assert_fails(weft_graph_begin(test_queue, inner), WEFT_ERROR_STATE, "already recording");
    add(test_queue, word, 1);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_event_wait(event));
    launch_and_wait(graph);
    assert_int_equal(*word, 1);
    weft_stopwatch_destroy(stopwatch);
    weft_event_destroy(event);
    weft_graph_destroy(graph);
    weft_graph_destroy(inner);
    weft_queue_destroy(outside);
    weft_queue_destroy(foreign);
    free_words(word);
}

TEST(a_queue_or_graph_can_be_destroyed_in_mid_recording) {
    uint32_t *word = new_words(1);
    weft_queue *queue = new_queue();
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(queue, graph));
    add(queue, word, 10);
    weft_queue_destroy(queue);
    assert_fails(weft_graph_end(graph), WEFT_ERROR_STATE, "destroyed");
    assert_fails(weft_graph_launch(test_queue, graph), WEFT_ERROR_STATE, "has not been recorded");
    assert_ok(weft_graph_begin(test_queue, graph));
    add(test_queue, word, 100);
    weft_graph_destroy(graph);
    add(test_queue, word, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 1);
    free_words(word);
}

TEST(labels_stay_text_in_a_drawing) {
    weft_graph *graph = NULL;
    weft_graph_options options = {sizeof options, "a\"];\n\\N &lt;"};
    assert_ok(weft_graph_create(test_device, &options, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_graph_end(graph));
    char *drawing = draw(graph);
    assert_contains(drawing, "label=\"a\\\"]; \\\\N &amp;lt;\";");
    free(drawing);
    FILE *full = fopen("/dev/full", "w");
    assert_non_null(full);
    assert_fails(weft_graph_write_dot(graph, full), WEFT_ERROR_SYSTEM, "cannot write");
    fclose(full);
    weft_graph_destroy(graph);
}

TEST_MAIN(cmocka_unit_test(recorded_commands_run_at_each_launch_and_not_before),
          cmocka_unit_test(an_empty_graph_can_be_launched),
          cmocka_unit_test(branches_fork_and_join_through_events),
          cmocka_unit_test(a_launch_ends_only_when_every_branch_has),
          cmocka_unit_test(reductions_on_parallel_branches_have_scratch_of_their_own),
          cmocka_unit_test(launches_on_different_queues_do_not_overlap),
          cmocka_unit_test(event_nodes_use_the_records_of_each_launch),
          cmocka_unit_test(a_wait_node_keeps_to_the_record_of_its_launch),
          cmocka_unit_test(timed_events_measure_a_part_of_a_graph),
          cmocka_unit_test(destroying_a_pending_graph_neither_blocks_nor_frees_its_scratch),
          cmocka_unit_test(what_cannot_be_recorded_is_refused_and_the_recording_goes_on),
          cmocka_unit_test(a_queue_or_graph_can_be_destroyed_in_mid_recording),
          cmocka_unit_test(labels_stay_text_in_a_drawing))
