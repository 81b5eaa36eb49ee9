/* Timed events and stopwatches. The bounds hold however busy the machine is. */
#include "events/helpers.h"

#include "support/clock.h"

enum { PAUSE_MILLISECONDS = 20 };
#define LEAST_PAUSE_SECONDS 0.019

static void pause_queue(void *context) {
    (void)context;
    sleep_milliseconds(PAUSE_MILLISECONDS);
}

TEST(elapsed_time_lies_between_the_pause_and_the_whole) {
    weft_event *start = new_timed_event(), *stop = new_timed_event();
    uint32_t *word = new_words(1);
    const double before = monotonic_seconds();
    assert_ok(weft_event_record(test_queue, start));
    add(test_queue, word, 1);
    assert_ok(weft_call_host(test_queue, pause_queue, NULL));
    add(test_queue, word, 1);
    assert_ok(weft_event_record(test_queue, stop));
    assert_ok(weft_event_wait(stop));
    const double whole = monotonic_seconds() - before;
    double forwards = 0, backwards = 0;
    assert_ok(weft_event_elapsed(start, stop, &forwards));
    assert_ok(weft_event_elapsed(stop, start, &backwards));
    assert_true(forwards >= LEAST_PAUSE_SECONDS && forwards <= whole * 1.01);
    assert_float_equal(backwards, -forwards, 1e-5);
    weft_event_destroy(start);
    weft_event_destroy(stop);
    free_words(word);
}

TEST(an_untimed_or_unrecorded_event_has_no_time) {
    weft_event *timed = new_timed_event(), *fresh = new_timed_event(), *untimed = new_event();
    assert_ok(weft_event_record(test_queue, timed));
    assert_ok(weft_event_record(test_queue, untimed));
    assert_ok(weft_queue_wait(test_queue));
    double seconds = 0;
    assert_fails(weft_event_elapsed(untimed, timed, &seconds), WEFT_ERROR_STATE,
                 "start event 'event' is not timed");
    assert_fails(weft_event_elapsed(timed, fresh, &seconds), WEFT_ERROR_STATE, "was never recorded");
    weft_event_destroy(timed);
    weft_event_destroy(fresh);
    weft_event_destroy(untimed);
}

TEST(an_unfinished_event_has_no_time) {
    skip_if_synchronous();
    weft_event *event = new_timed_event();
    gate gate;
    gate_shut(&gate, test_queue);
    assert_ok(weft_event_record(test_queue, event));
    double seconds = 0;
    assert_fails(weft_event_elapsed(event, event, &seconds), WEFT_ERROR_STATE, "not complete");
    gate_open(&gate);
    assert_ok(weft_queue_wait(test_queue));
    weft_event_destroy(event);
}

TEST(a_stopwatch_tells_kernels_from_the_gaps_between_them) {
    enum { LAUNCHES = 70 };
    uint32_t *word = new_words(1);
    weft_stopwatch *stopwatch = NULL;
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    add_slowly(test_queue, word, 1);
    add_slowly(test_queue, word, 1);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_stopwatch_create(test_queue, &stopwatch));
    for (int round = 0; round < 2; round++) {
        assert_ok(weft_stopwatch_start(stopwatch));
        for (int i = 0; i < LAUNCHES; i++)
            add(test_queue, word, 1);
        assert_ok(weft_call_host(test_queue, pause_queue, NULL));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_stopwatch_stop(stopwatch));
        assert_ok(weft_graph_launch(test_queue, graph));
        weft_stopwatch_reading reading;
        assert_ok(weft_stopwatch_read(stopwatch, &reading));
        assert_int_equal(reading.kernel_count, LAUNCHES + 2);
        /* No processor does a round of idle work in a tenth of a nanosecond. */
        assert_true(reading.kernel_seconds > 2 * SLOW * 1e-10);
        assert_true(reading.span_seconds - reading.kernel_seconds >= LEAST_PAUSE_SECONDS);
    }
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 2 * (LAUNCHES + 4));
    weft_stopwatch_destroy(stopwatch);
    weft_graph_destroy(graph);
    free_words(word);
}

TEST(a_stopwatch_counts_the_kernels_of_an_unordered_queue) {
    enum { COUNT = 9 };
    uint32_t *words = new_words(COUNT);
    weft_queue *queue = new_unordered_queue();
    weft_stopwatch *stopwatch = NULL;
    assert_ok(weft_stopwatch_create(queue, &stopwatch));
    assert_ok(weft_stopwatch_start(stopwatch));
    for (int i = 0; i < COUNT; i++)
        add_slowly(queue, &words[i], 1);
    assert_ok(weft_stopwatch_stop(stopwatch));
    weft_stopwatch_reading reading;
    assert_ok(weft_stopwatch_read(stopwatch, &reading));
    assert_int_equal(reading.kernel_count, COUNT);
    weft_stopwatch_destroy(stopwatch);
    weft_queue_destroy(queue);
    free_words(words);
}

TEST(a_stopwatch_used_out_of_turn_says_so) {
    weft_queue *queue = new_queue();
    weft_stopwatch *stopwatch = NULL, *second = NULL;
    weft_stopwatch_reading reading;
    assert_ok(weft_stopwatch_create(queue, &stopwatch));
    assert_ok(weft_stopwatch_create(queue, &second));
    assert_fails(weft_stopwatch_read(stopwatch, &reading), WEFT_ERROR_STATE, "never started");
    assert_fails(weft_stopwatch_stop(stopwatch), WEFT_ERROR_STATE, "not running");
    assert_ok(weft_stopwatch_start(stopwatch));
    assert_fails(weft_stopwatch_start(second), WEFT_ERROR_STATE, "already running");
    assert_fails(weft_stopwatch_read(stopwatch, &reading), WEFT_ERROR_STATE, "still running");
    weft_stopwatch_destroy(stopwatch);
    assert_ok(weft_stopwatch_start(second));
    weft_queue_destroy(queue);
    assert_fails(weft_stopwatch_stop(second), WEFT_ERROR_STATE, "destroyed");
    weft_stopwatch_destroy(second);
}

TEST_MAIN(cmocka_unit_test(elapsed_time_lies_between_the_pause_and_the_whole),
          cmocka_unit_test(an_untimed_or_unrecorded_event_has_no_time),
          cmocka_unit_test(an_unfinished_event_has_no_time),
          cmocka_unit_test(a_stopwatch_tells_kernels_from_the_gaps_between_them),
          cmocka_unit_test(a_stopwatch_counts_the_kernels_of_an_unordered_queue),
          cmocka_unit_test(a_stopwatch_used_out_of_turn_says_so))
