/* What an event stands for, and when. */
#include "events/helpers.h"

#include "core/event.h"
#include "support/clock.h"

#include <math.h>

TEST(an_event_never_recorded_is_complete) {
    weft_event *event = new_event();
    assert_true(is_complete(event));
    assert_ok(weft_event_wait(event));
    assert_ok(weft_event_wait_for(event, 0));
    assert_ok(weft_queue_wait_event(test_queue, event));
    assert_ok(weft_queue_wait(test_queue));
    weft_event_destroy(event);
}

TEST(a_record_covers_a_slow_launch_that_made_no_event) {
    uint32_t *word = new_words(1), expected = 0;
    for (uint32_t mode = WEFT_WAIT_DEFAULT; mode <= WEFT_WAIT_SLEEP; mode++) {
        weft_event *event = NULL;
        assert_ok(weft_event_create(test_device,
                                    &(weft_event_options){sizeof(weft_event_options), .wait = mode}, &event));
        for (int with_limit = 0; with_limit < 3; with_limit++) {
            add_slowly(test_queue, word, 1);
            assert_ok(weft_event_record(test_queue, event));
            assert_ok(with_limit ? weft_event_wait_for(event, with_limit == 1 ? 200 : INFINITY)
                                 : weft_event_wait(event));
            assert_int_equal(*word, ++expected);
        }
        weft_event_destroy(event);
    }
    free_words(word);
}

TEST(a_busy_queue_waits_for_an_event_and_then_records_it) {
    uint32_t *words = new_words(3);
    weft_queue *first = new_queue(), *second = new_queue();
    weft_event *event = new_event();
    add_slowly(first, &words[0], 3);
    assert_ok(weft_event_record(first, event));
    add_slowly(second, &words[2], 1);
    assert_ok(weft_queue_wait_event(second, event));
    add_from(second, &words[1], &words[0]);
    assert_ok(weft_event_record(second, event));
    assert_ok(weft_event_wait(event));
    assert_int_equal(words[1], 3);
    weft_event_destroy(event);
    weft_queue_destroy(first);
    weft_queue_destroy(second);
    free_words(words);
}

TEST(order_passes_through_a_queue_with_no_work) {
    uint32_t *words = new_words(2);
    weft_queue *first = new_queue(), *middle = new_queue(), *last = new_queue();
    weft_event *written = new_event(), *relayed = new_event();
    add_slowly(first, &words[0], 8);
    assert_ok(weft_event_record(first, written));
    assert_ok(weft_queue_wait_event(middle, written));
    assert_ok(weft_event_record(middle, relayed));
    assert_ok(weft_queue_wait_event(last, relayed));
    add_from(last, &words[1], &words[0]);
    weft_queue_destroy(last);
    assert_int_equal(words[1], 8);
    weft_event_destroy(written);
    weft_event_destroy(relayed);
    weft_queue_destroy(first);
    weft_queue_destroy(middle);
    free_words(words);
}

TEST(a_later_record_does_not_release_a_queued_wait) {
    skip_if_synchronous();
    weft_queue *held = new_queue(), *waiting = new_queue();
    weft_event *event = new_event();
    gate gate;
    gate_shut(&gate, held);
    assert_ok(weft_event_record(held, event));
    assert_ok(weft_queue_wait_event(waiting, event));
    assert_ok(weft_event_record(test_queue, event));
    assert_ok(weft_event_wait(event));
    sleep_milliseconds(5);
    assert_false(is_idle(waiting));
    gate_open(&gate);
    weft_queue_destroy(waiting);
    weft_queue_destroy(held);
    weft_event_destroy(event);
}

static void *wait_for_event(void *event) {
    return weft_event_wait(event) == WEFT_OK ? event : NULL;
}

TEST(a_waiting_thread_keeps_to_the_record_that_it_saw) {
    skip_if_synchronous();
    weft_queue *first = new_queue(), *second = new_queue();
    weft_event *event = new_event();
    gate first_gate, second_gate;
    gate_shut(&first_gate, first);
    assert_ok(weft_event_record(first, event));
    weft_signal *seen = event->current;
    const uint32_t holders = atomic_load(&seen->holders);
    pthread_t waiter;
    assert_int_equal(pthread_create(&waiter, NULL, wait_for_event, event), 0);
    while (atomic_load(&seen->holders) == holders)
        sleep_milliseconds(1);

    gate_shut(&second_gate, second);
    assert_ok(weft_event_record(second, event));
    gate_open(&first_gate);
    void *result = NULL;
    pthread_join(waiter, &result);
    assert_non_null(result);
    assert_false(is_complete(event));
    gate_open(&second_gate);
    weft_queue_destroy(first);
    weft_queue_destroy(second);
    weft_event_destroy(event);
}

TEST(a_wait_gives_up_after_its_time) {
    skip_if_synchronous();
    weft_event *event = new_event();
    gate gate;
    gate_shut(&gate, test_queue);
    assert_ok(weft_event_record(test_queue, event));
    assert_fails(weft_event_wait_for(event, 0), WEFT_ERROR_TIMEOUT, "not complete");
    const double start = monotonic_seconds();
    assert_fails(weft_event_wait_for(event, 0.02), WEFT_ERROR_TIMEOUT, "0.02 seconds");
    assert_true(monotonic_seconds() - start >= 0.0199);
    assert_fails(weft_event_wait_for(event, NAN), WEFT_ERROR_ARGUMENT, "time-out");
    assert_fails(weft_event_wait_for(event, -1), WEFT_ERROR_ARGUMENT, "time-out");
    gate_open(&gate);
    assert_ok(weft_event_wait(event));
    weft_event_destroy(event);
}

TEST(destroying_a_pending_event_neither_blocks_nor_releases_its_waiters) {
    skip_if_synchronous();
    uint32_t *words = new_words(2);
    weft_queue *waiting = new_queue();
    weft_event *event = new_timed_event();
    gate gate;
    gate_shut(&gate, test_queue);
    add(test_queue, &words[0], 2);
    assert_ok(weft_event_record(test_queue, event));
    assert_ok(weft_queue_wait_event(waiting, event));
    add_from(waiting, &words[1], &words[0]);
    weft_event_destroy(event);
    assert_false(is_idle(waiting));
    gate_open(&gate);
    weft_queue_destroy(waiting);
    assert_int_equal(words[1], 2);
    free_words(words);
}

TEST(a_wait_outlives_the_other_device) {
    uint32_t *words = new_words(2);
    weft_queue *other = new_queue_on(other_device_name());
    add_slowly(test_queue, &words[1], 0);
    add_slowly(other, &words[0], 5);
    weft_queue *queue = new_queue();
    assert_ok(weft_queue_follow(queue, test_queue));
    assert_ok(weft_queue_follow(queue, other));
    weft_queue_destroy(other);
    add_from(queue, &words[1], &words[0]);
    weft_queue_destroy(queue);
    assert_int_equal(words[1], 5);
    free_words(words);
}

TEST_MAIN(cmocka_unit_test(an_event_never_recorded_is_complete),
          cmocka_unit_test(a_record_covers_a_slow_launch_that_made_no_event),
          cmocka_unit_test(a_busy_queue_waits_for_an_event_and_then_records_it),
          cmocka_unit_test(order_passes_through_a_queue_with_no_work),
          cmocka_unit_test(a_later_record_does_not_release_a_queued_wait),
          cmocka_unit_test(a_waiting_thread_keeps_to_the_record_that_it_saw),
          cmocka_unit_test(a_wait_gives_up_after_its_time),
          cmocka_unit_test(destroying_a_pending_event_neither_blocks_nor_releases_its_waiters),
          cmocka_unit_test(a_wait_outlives_the_other_device))
