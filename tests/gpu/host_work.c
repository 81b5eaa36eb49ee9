/* Host functions and ordinary host memory keep their place in a GPU's queue, which drivers do not promise. */
#include "fixture.h"

#include <stdlib.h>
#include <unistd.h>

/* More than two of the cuda back end's staging buffers, and not a whole number of them. */
enum { WORDS = 600001 };

static sem_t gate;

static void shut_gate(void) {
    sem_init(&gate, 0, 0);
    assert_ok(weft_call_host(test_queue, await_semaphore, &gate));
}

static void open_gate_and_wait(void) {
    sem_post(&gate);
    assert_ok(weft_queue_wait(test_queue));
}

static void number_words(void *context) {
    uint32_t *words = context;
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
}

static weft_graph *begin_graph(void) {
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    return graph;
}

TEST(a_blocked_host_function_does_not_hold_up_another_queue) {
    weft_queue *other = NULL;
    assert_ok(weft_queue_create(test_device, NULL, &other));
    shut_gate();
    assert_ok(weft_call_host(other, post_semaphore, &gate));
    assert_ok(weft_queue_wait(test_queue));
    weft_queue_destroy(other);
}

static void pause_briefly(void *context) {
    (void)context;
    usleep(50000);
}

TEST(thousands_of_pending_host_functions_all_run) {
    enum { CALLS = 2500 };
    uint32_t calls = 0;
    assert_ok(weft_call_host(test_queue, pause_briefly, NULL));
    for (int i = 0; i < CALLS; i++)
        assert_ok(weft_call_host(test_queue, count_call, &calls));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(calls, CALLS);
}

typedef struct round_trip {
    uint32_t *source, *on_device, *back, *copied;
} round_trip;

static round_trip begin_round_trip(void) {
    assert_device_works();
    uint32_t *host = calloc((size_t)3 * WORDS, sizeof *host);
    assert_non_null(host);
    return (round_trip){host, allocate_words(WEFT_MEMORY_DEVICE, WORDS), host + WORDS,
                        host + (size_t)2 * WORDS};
}

static void queue_round_trip(round_trip trip) {
    const size_t bytes = WORDS * sizeof(uint32_t);
    assert_ok(weft_call_host(test_queue, number_words, trip.source));
    assert_ok(weft_copy(test_queue, trip.on_device, trip.source, bytes));
    assert_ok(weft_fill(test_queue, trip.source, 0xff, bytes));
    assert_ok(add_to(test_queue, trip.on_device, WORDS, 3));
    assert_ok(weft_copy(test_queue, trip.back, trip.on_device, bytes));
    assert_ok(weft_copy(test_queue, trip.copied, trip.back, bytes));
}

static void end_round_trip(round_trip trip) {
    for (uint32_t i = 0; i < WORDS; i++) {
        assert_int_equal(trip.source[i], UINT32_MAX);
        assert_int_equal(trip.copied[i], i + 3);
    }
    assert_ok(weft_free(test_queue, trip.on_device));
    free(trip.source);
}

TEST(ordinary_memory_is_read_and_written_in_queue_order) {
    const round_trip trip = begin_round_trip();
    shut_gate();
    queue_round_trip(trip);
    assert_int_equal(trip.copied[1], 0);
    open_gate_and_wait();
    end_round_trip(trip);
}

TEST(ordinary_memory_is_read_and_written_in_graph_order) {
    const round_trip trip = begin_round_trip();
    weft_graph *graph = begin_graph();
    queue_round_trip(trip);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    weft_graph_destroy(graph);
    end_round_trip(trip);
}

TEST(a_graphs_copy_moves_between_pinned_and_ordinary_memory) {
    uint32_t ordinary[2] = {0}, *pinned = allocate_words(WEFT_MEMORY_PINNED, 2);
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    /* Every change of kind at either end comes up, and so does none. */
    const int kinds[] = {0, 1, 1, 0, 2, 2, 3, 0};
    for (uint32_t round = 0; round < sizeof kinds / sizeof *kinds; round++) {
        uint32_t *source = kinds[round] & 1 ? ordinary : pinned,
                 *target = (kinds[round] & 2 ? ordinary : pinned) + 1;
        *source = round;
        assert_ok(weft_graph_begin(test_queue, graph));
        assert_ok(weft_call_host(test_queue, count_call, source));
        assert_ok(weft_copy(test_queue, word, source, sizeof *word));
        assert_ok(weft_copy(test_queue, target, word, sizeof *word));
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(*target, round + 1);
    }
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, word));
    assert_ok(weft_free(test_queue, pinned));
}

TEST(every_kind_of_memory_is_filled_and_reached_by_kernels) {
    const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED, WEFT_MEMORY_MANAGED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        uint32_t *words = allocate_words(kinds[i], 2);
        weft_memory_kind found = WEFT_MEMORY_HOST;
        assert_ok(weft_device_locate(test_device, &words[1], &found));
        assert_int_equal(found, kinds[i]);
        assert_ok(weft_fill(test_queue, words, 1, 2 * sizeof *words));
        assert_ok(add_to(test_queue, words, 2, 1));
        assert_int_equal(read_word(test_queue, &words[1]), 0x01010102);
        if (kinds[i] != WEFT_MEMORY_DEVICE)
            assert_int_equal(words[0], 0x01010102);
        assert_ok(weft_free(test_queue, words));
    }
}

TEST(a_pending_graph_launch_keeps_its_host_function) {
    enum { LAUNCHES = 3 };
    uint32_t calls[LAUNCHES + 1] = {0};
    weft_graph *graph = begin_graph();
    assert_ok(weft_call_host(test_queue, count_call, &calls[LAUNCHES]));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    shut_gate();
    for (int i = 0; i < LAUNCHES; i++) {
        assert_ok(weft_graph_begin(test_queue, graph));
        assert_ok(weft_call_host(test_queue, count_call, &calls[i]));
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(test_queue, graph));
    }
    open_gate_and_wait();
    for (int i = 0; i <= LAUNCHES; i++)
        assert_int_equal(calls[i], 1);
    assert_int_equal(weft_graph_build_count(graph), 1);
    weft_graph_destroy(graph);
}

TEST(graph_nodes_turn_empty_and_back) {
    uint32_t *words = allocate_words(WEFT_MEMORY_DEVICE, 2);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    for (uint32_t round = 0; round < 4; round++) {
        const size_t count = round % 2;
        assert_ok(weft_graph_begin(test_queue, graph));
        assert_ok(weft_fill(test_queue, &words[0], 0, count * sizeof *words));
        assert_ok(
            WEFT_LAUNCH(test_queue, add, weft_blocks(count), .values = words, .count = 1, .amount = round));
        assert_ok(weft_copy(test_queue, &words[1], &words[0], count * sizeof *words));
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_fill(test_queue, words, 0xff, 2 * sizeof *words));
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_int_equal(read_word(test_queue, &words[0]), count ? round : UINT32_MAX);
        assert_int_equal(read_word(test_queue, &words[1]), count ? round : UINT32_MAX);
    }
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, words));
}

TEST_MAIN(cmocka_unit_test(every_kind_of_memory_is_filled_and_reached_by_kernels),
          cmocka_unit_test(graph_nodes_turn_empty_and_back),
          cmocka_unit_test(a_blocked_host_function_does_not_hold_up_another_queue),
          cmocka_unit_test(ordinary_memory_is_read_and_written_in_queue_order),
          cmocka_unit_test(ordinary_memory_is_read_and_written_in_graph_order),
          cmocka_unit_test(a_graphs_copy_moves_between_pinned_and_ordinary_memory),
          cmocka_unit_test(thousands_of_pending_host_functions_all_run),
          cmocka_unit_test(a_pending_graph_launch_keeps_its_host_function))
