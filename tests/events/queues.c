/* Host functions, idleness, barriers, unordered queues and queues of several devices. */
#include "events/helpers.h"

#include <pthread.h>
#include <string.h>

static void triple(void *word) {
    *(uint32_t *)word *= 3;
}

TEST(a_host_function_runs_in_queue_order) {
    uint32_t *word = new_words(1);
    for (int i = 0; i < 3; i++) {
        add_slowly(test_queue, word, 1);
        assert_ok(weft_call_host(test_queue, triple, word));
    }
    add(test_queue, word, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 40);
    free_words(word);
}

static void try_to_wait(void *status) {
    *(weft_status *)status = weft_queue_wait(test_queue);
}

TEST(a_host_function_cannot_wait_for_its_own_queue) {
    weft_status status = WEFT_OK;
    assert_ok(weft_call_host(test_queue, try_to_wait, &status));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(status, WEFT_ERROR_STATE);
}

TEST(a_queue_is_idle_only_when_its_work_is_done) {
    skip_if_synchronous();
    weft_queue *queues[] = {new_queue(), new_unordered_queue()};
    for (size_t i = 0; i < 2; i++) {
        gate gate;
        assert_true(is_idle(queues[i]));
        gate_shut(&gate, queues[i]);
        assert_false(is_idle(queues[i]));
        gate_open(&gate);
        while (!is_idle(queues[i]))
            sleep_milliseconds(1);
        weft_queue_destroy(queues[i]);
    }
}

TEST(work_is_done_under_every_priority_and_way_of_waiting) {
    uint32_t *word = new_words(1), expected = 0;
    for (int32_t priority = WEFT_PRIORITY_LOW; priority <= WEFT_PRIORITY_HIGH; priority++) {
        for (uint32_t mode = WEFT_WAIT_DEFAULT; mode <= WEFT_WAIT_SLEEP; mode++) {
            weft_queue_options options = {sizeof options, .priority = priority, .wait = mode,
                                          .unordered = priority == WEFT_PRIORITY_LOW};
            weft_queue *queue = NULL;
            assert_ok(weft_queue_create(test_device, &options, &queue));
            add_slowly(queue, word, 1);
            assert_ok(weft_queue_wait(queue));
            assert_int_equal(*word, ++expected);
            weft_queue_destroy(queue);
        }
    }
    free_words(word);
}

TEST(destroying_a_queue_finishes_its_work_and_leaves_its_events) {
    uint32_t *word = new_words(1);
    weft_queue *queue = new_queue();
    weft_event *event = new_event();
    add_slowly(queue, word, 7);
    assert_ok(weft_event_record(queue, event));
    weft_queue_destroy(queue);
    assert_int_equal(*word, 7);
    assert_true(is_complete(event));
    assert_ok(weft_queue_wait_event(test_queue, event));
    assert_ok(weft_queue_wait(test_queue));
    weft_event_destroy(event);
    free_words(word);
}

TEST(a_barrier_waits_for_all_its_events) {
    enum { COUNT = 3 };
    uint32_t *words = new_words(COUNT + 1);
    weft_queue *queues[COUNT];
    weft_event *events[COUNT], *done = new_event();
    for (uint32_t i = 0; i < COUNT; i++) {
        queues[i] = new_queue();
        events[i] = new_event();
        add_slowly(queues[i], &words[i], 1U << i);
        assert_ok(weft_event_record(queues[i], events[i]));
    }
    assert_ok(weft_queue_barrier(test_queue, events, COUNT, done));
    assert_ok(weft_event_wait(done));
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(words[i], 1U << i);
        weft_event_destroy(events[i]);
        weft_queue_destroy(queues[i]);
    }
    weft_event_destroy(done);
    free_words(words);
}

static void open_gate(void *gate) {
    gate_open(gate);
}

TEST(commands_of_an_unordered_queue_overlap) {
    skip_if_synchronous();
    if (test_device_is("check"))
        skip_test("check runs one command at a time");
    weft_queue *queue = new_unordered_queue();
    gate gate;
    gate_shut(&gate, queue);
    assert_ok(weft_call_host(queue, open_gate, &gate));
    assert_ok(weft_queue_wait(queue));
    assert_true(is_idle(queue));
    weft_queue_destroy(queue);
}

TEST(barriers_records_and_waits_order_an_unordered_queue) {
    enum { WIDTH = 7, ROUNDS = 6 };
    uint32_t *words = new_words(WIDTH * (ROUNDS + 1));
    weft_queue *queue = new_unordered_queue();
    weft_event *event = new_event();
    for (uint32_t i = 0; i < WIDTH; i++)
        add_slowly(queue, &words[i], 9);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        assert_ok(round % 3 == 0   ? weft_queue_barrier(queue, NULL, 0, NULL)
                  : round % 3 == 1 ? weft_event_record(queue, event)
                                   : weft_queue_wait_event(queue, event));
        for (uint32_t i = 0; i < WIDTH; i++)
            assert_ok(WEFT_LAUNCH(queue, add_late, weft_blocks(1), .target = &words[round * WIDTH + i],
                                  .source = &words[round * WIDTH - 1 - i], .delay = SLOW / 10));
    }
    assert_ok(weft_queue_wait(queue));
    for (uint32_t i = 0; i < WIDTH; i++)
        assert_int_equal(words[ROUNDS * WIDTH + i], 9);
    weft_event_destroy(event);
    weft_queue_destroy(queue);
    free_words(words);
}

TEST(an_unordered_queue_waits_for_another_queue) {
    enum { WIDTH = 5 };
    uint32_t *words = new_words(WIDTH + 1);
    weft_queue *queue = new_unordered_queue();
    add_slowly(test_queue, &words[WIDTH], 4);
    assert_ok(weft_queue_follow(queue, test_queue));
    for (uint32_t i = 0; i < WIDTH; i++)
        add_from(queue, &words[i], &words[WIDTH]);
    weft_queue_destroy(queue);
    for (uint32_t i = 0; i < WIDTH; i++)
        assert_int_equal(words[i], 4);
    free_words(words);
}

TEST(a_sequence_keeps_its_order_on_an_unordered_queue) {
    uint32_t *words = new_words(3);
    weft_queue *queue = new_unordered_queue();
    weft_queue_begin_sequence(queue);
    add_slowly(queue, &words[0], 6);
    weft_queue_begin_sequence(queue);
    add_from(queue, &words[1], &words[0]);
    weft_queue_end_sequence(queue);
    add_from(queue, &words[2], &words[1]);
    weft_queue_end_sequence(queue);
    weft_queue_destroy(queue);
    assert_int_equal(words[2], 6);
    free_words(words);
}

TEST(queues_of_two_devices_take_turns) {
    enum { ROUNDS = 5 };
    uint32_t *word = new_words(1), expected = 0;
    weft_queue *other = new_queue_on(other_device_name());
    weft_event *event = new_event();
    for (int round = 0; round < ROUNDS; round++, expected = (expected + 1) * 3) {
        add_slowly(test_queue, word, 1);
        assert_ok(weft_event_record(test_queue, event));
        assert_ok(weft_queue_wait_event(other, event));
        assert_ok(weft_call_host(other, triple, word));
        assert_ok(weft_queue_follow(test_queue, other));
    }
    weft_event_destroy(event);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, expected);
    weft_queue_destroy(other);
    free_words(word);
}

enum { SHARERS = 4, LAUNCHES_EACH = 300 };

static void *add_many(void *word) {
    weft_status status = WEFT_OK;
    for (int i = 0; i < LAUNCHES_EACH && status == WEFT_OK; i++) {
        status = WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = word, .amount = 1);
        if (status == WEFT_OK && i % 50 == 49)
            status = weft_queue_wait(test_queue);
    }
    return status == WEFT_OK ? word : NULL;
}

TEST(threads_share_a_queue) {
    skip_if_synchronous();
    uint32_t *word = new_words(1);
    pthread_t threads[SHARERS];
    for (int i = 0; i < SHARERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, add_many, word), 0);
    for (int i = 0; i < SHARERS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    assert_int_equal(*word, SHARERS * LAUNCHES_EACH);
    free_words(word);
}

TEST(options_may_be_shorter_or_longer) {
    struct {
        weft_queue_options known;
        uint64_t later;
    } options = {{offsetof(weft_queue_options, priority), "short", .priority = 77}, 0};
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(test_device, &options.known, &queue));
    assert_string_equal(weft_queue_label(queue), "short");
    weft_queue_destroy(queue);
    options.known.size = sizeof options;
    assert_fails(weft_queue_create(test_device, &options.known, &queue), WEFT_ERROR_ARGUMENT, "77");
    options.known.priority = 0;
    assert_ok(weft_queue_create(test_device, &options.known, &queue));
    weft_queue_destroy(queue);
    options.later = 1;
    assert_fails(weft_queue_create(test_device, &options.known, &queue), WEFT_ERROR_UNAVAILABLE, "version");
}

TEST(a_long_label_is_cut_between_characters) {
    char label[101] = "";
    for (size_t i = 0; i < 100; i += 2)
        memcpy(label + i, "\xC3\xA9", 3);
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(test_device,
                                &(weft_queue_options){sizeof(weft_queue_options), .label = label}, &queue));
    assert_int_equal(strlen(weft_queue_label(queue)), 62);
    weft_queue_destroy(queue);
}

TEST_MAIN(cmocka_unit_test(a_host_function_runs_in_queue_order),
          cmocka_unit_test(a_host_function_cannot_wait_for_its_own_queue),
          cmocka_unit_test(a_queue_is_idle_only_when_its_work_is_done),
          cmocka_unit_test(work_is_done_under_every_priority_and_way_of_waiting),
          cmocka_unit_test(destroying_a_queue_finishes_its_work_and_leaves_its_events),
          cmocka_unit_test(a_barrier_waits_for_all_its_events),
          cmocka_unit_test(commands_of_an_unordered_queue_overlap),
          cmocka_unit_test(barriers_records_and_waits_order_an_unordered_queue),
          cmocka_unit_test(an_unordered_queue_waits_for_another_queue),
          cmocka_unit_test(a_sequence_keeps_its_order_on_an_unordered_queue),
          cmocka_unit_test(queues_of_two_devices_take_turns), cmocka_unit_test(threads_share_a_queue),
          cmocka_unit_test(options_may_be_shorter_or_longer),
          cmocka_unit_test(a_long_label_is_cut_between_characters))
