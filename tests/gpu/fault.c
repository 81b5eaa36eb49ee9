/* A kernel that writes to an address that is not mapped. This ends the process's use of the GPU. */
#include "fixture.h"

#include <unistd.h>

enum { UNMAPPED_ADDRESS = 64, PATIENCE_SECONDS = 30 };

/* Commands may be refused once the fault has happened; nothing else may go wrong. */
static void assert_queued_or_faulted(weft_status status) {
    assert_true(status == WEFT_OK || status == WEFT_ERROR_DEVICE);
}

TEST(a_fault_comes_back_at_the_next_wait_and_teardown_ends) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    if (!info.is_gpu)
        skip_test("on a CPU a bad address is a segmentation fault");
    alarm(PATIENCE_SECONDS);
    weft_queue *queue = NULL;
    weft_event *event = NULL;
    weft_graph *graph = NULL;
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1), calls = 0;
    assert_ok(weft_queue_create(test_device, NULL, &queue));
    assert_ok(weft_event_create(test_device, NULL, &event));
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(queue, graph));
    assert_ok(add_to(queue, word, 1, 1));
    assert_ok(weft_graph_end(graph));
    assert_ok(WEFT_LAUNCH(queue, poke, weft_blocks(1), .address = (uintptr_t)word));
    assert_int_equal(read_word(queue, word), 1);

    sem_t gate;
    sem_init(&gate, 0, 0);
    assert_ok(weft_call_host(queue, await_semaphore, &gate));
    assert_ok(WEFT_LAUNCH(queue, poke, weft_blocks(1), .address = UNMAPPED_ADDRESS));
    assert_ok(weft_call_host(queue, count_call, &calls));
    assert_ok(weft_graph_launch(queue, graph));
    assert_ok(weft_event_record(queue, event));
    sem_post(&gate);

    assert_fails(weft_queue_wait(queue), WEFT_ERROR_DEVICE, "faulted");
    assert_fails(weft_event_wait(event), WEFT_ERROR_DEVICE, "faulted");
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "faulted");
    assert_queued_or_faulted(add_to(queue, word, 1, 1));
    assert_queued_or_faulted(weft_free(queue, word));
    weft_graph_destroy(graph);
    weft_event_destroy(event);
    weft_queue_destroy(queue);
    assert_int_equal(calls, 0);
}

TEST_MAIN(cmocka_unit_test(a_fault_comes_back_at_the_next_wait_and_teardown_ends))
