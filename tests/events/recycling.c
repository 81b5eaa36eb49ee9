/* The steady state allocates nothing. */
#include "events/helpers.h"

#include "core/heap.h"
#include "core/progress.h"

#include <stdlib.h>
#include <unistd.h>

static size_t resident_bytes(void) {
    char text[128] = "", *second = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    strtoull(text, &second, 10);
    return strtoull(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static void record_often(weft_event *event, long count) {
    weft_status status = WEFT_OK;
    for (long i = 0; i < count && status == WEFT_OK; i++)
        status = weft_event_record(test_queue, event);
    assert_ok(status);
    assert_ok(weft_event_wait(event));
}

TEST(ten_million_records_take_no_memory) {
    /* Elsewhere each record is a call into a driver or a hand-over to a thread: too slow for every run. */
    const bool is_cheap = test_device_is("serial") || test_device_is("threads");
    const long count = (is_cheap && !IS_SANITIZED) || getenv("WEFT_TEST_LONG") ? 10000000 : 20000;
    weft_event *event = new_event();
    record_often(event, 10000);
    const int64_t live = weft_heap_live_count();
    const size_t resident = resident_bytes();
    record_often(event, count);
    assert_true(weft_heap_live_count() <= live + (is_cheap ? 0 : 2048));
    if (count == 10000000)
        assert_true(resident_bytes() < resident + (size_t)count);
    weft_event_destroy(event);
}

static void skip_unless_commands_are_free(void) {
    if (test_device_is("check") || test_device_is("opencl"))
        skip_test("this back end allocates for its commands");
}

TEST(launches_records_and_barriers_allocate_nothing) {
    skip_unless_commands_are_free();
    uint32_t *word = new_words(1);
    weft_queue *second = new_queue();
    weft_event *event = new_event(), *done = new_event();
    const uint64_t allocations = weft_heap_total_count();
    for (int i = 0; i < 500; i++) {
        add(test_queue, word, 1);
        assert_ok(weft_event_record(test_queue, event));
        assert_ok(weft_queue_barrier(second, &event, 1, done));
    }
    assert_ok(weft_event_wait(done));
    assert_int_equal(weft_heap_total_count(), allocations);
    assert_int_equal(*word, 500);
    weft_event_destroy(event);
    weft_event_destroy(done);
    weft_queue_destroy(second);
    free_words(word);
}

TEST(recording_the_same_shape_again_allocates_nothing) {
    skip_unless_commands_are_free();
    uint32_t *word = new_words(1);
    weft_event *done = new_event();
    weft_graph *graph = new_graph();
    uint64_t allocations = 0;
    for (uint32_t i = 1; i <= 100; i++) {
        assert_ok(weft_graph_begin(test_queue, graph));
        add(test_queue, word, i);
        assert_ok(weft_event_record(test_queue, done));
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_event_wait(done));
        allocations = i == 1 ? weft_heap_total_count() : allocations;
    }
    assert_int_equal(weft_heap_total_count(), allocations);
    assert_int_equal(*word, 5050);
    weft_graph_destroy(graph);
    weft_event_destroy(done);
    free_words(word);
}

TEST(timed_records_reuse_a_bounded_number_of_signals) {
    uint32_t *word = new_words(1);
    weft_event *event = new_timed_event();
    const int64_t live = weft_heap_live_count();
    for (int i = 1; i <= 3000; i++) {
        add(test_queue, word, 1);
        assert_ok(weft_event_record(test_queue, event));
        if (i % 20 == 0)
            assert_ok(weft_event_wait(event));
    }
    assert_true(weft_heap_live_count() < live + 200);
    weft_event_destroy(event);
    free_words(word);
}

TEST(a_position_is_passed_although_the_queue_is_never_idle) {
    skip_if_synchronous();
    weft_queue *queue = new_queue();
    gate first, second;
    gate_shut(&first, queue);
    const uint64_t position = weft_queue_position(queue);
    assert_false(weft_queue_poll(queue, position));
    gate_shut(&second, queue);
    const uint64_t later = weft_queue_position(queue);
    gate_open(&first);
    while (!weft_queue_poll(queue, position))
        sleep_milliseconds(1);
    assert_false(weft_queue_poll(queue, later));
    gate_open(&second);
    assert_ok(weft_queue_wait_for_position(queue, later));
    assert_true(weft_queue_has_passed(queue, later));
    weft_queue_destroy(queue);
}

TEST_MAIN(cmocka_unit_test(ten_million_records_take_no_memory),
          cmocka_unit_test(launches_records_and_barriers_allocate_nothing),
          cmocka_unit_test(recording_the_same_shape_again_allocates_nothing),
          cmocka_unit_test(timed_records_reuse_a_bounded_number_of_signals),
          cmocka_unit_test(a_position_is_passed_although_the_queue_is_never_idle))
