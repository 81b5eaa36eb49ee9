#include "fixture.h"

#include <stdlib.h>
#include <time.h>

enum { GATE_PATIENCE_SECONDS = 60, MOST_WARM_BLOCKS = 8 };

void require_asynchronous_device(void) {
    if (test_device_is("serial"))
        skip_test("a serial queue is never busy");
}

static void wait_at_gate(void *context) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += GATE_PATIENCE_SECONDS;
    sem_timedwait(&((gate *)context)->opened, &deadline);
}

void gate_close(gate *self, weft_queue *queue) {
    sem_init(&self->opened, 0, 0);
    self->queue = queue;
    assert_ok(weft_call_host(queue, wait_at_gate, self));
}

void gate_open(gate *self) {
    sem_post(&self->opened);
    assert_ok(weft_queue_wait(self->queue));
    sem_destroy(&self->opened);
}

weft_queue *new_queue(void) {
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(test_device, NULL, &queue));
    return queue;
}

weft_resource *new_pool(weft_memory_kind kind, size_t max_bytes) {
    weft_resource *pool = NULL;
    weft_pool_options options = {.size = sizeof options, .label = "test pool", .max_bytes = max_bytes};
    assert_ok(weft_pool_create(weft_driver_resource(test_device, kind), &options, &pool));
    return pool;
}

bool has_kind(weft_memory_kind kind) {
    void *pointer = NULL;
    weft_status status = weft_allocate(test_queue, kind, 1, &pointer);
    if (status == WEFT_ERROR_UNAVAILABLE)
        return false;
    assert_ok(status);
    assert_ok(weft_free(test_queue, pointer));
    return true;
}

void *allocate(weft_resource *resource, weft_queue *queue, size_t bytes) {
    void *pointer = NULL;
    assert_ok(weft_resource_allocate(queue, resource, bytes, NULL, &pointer));
    return pointer;
}

void *allocate_labelled(weft_resource *resource, size_t bytes, const char *label) {
    void *pointer = NULL;
    weft_allocation_options options = {.size = sizeof options, .label = label};
    assert_ok(weft_resource_allocate(NULL, resource, bytes, &options, &pointer));
    return pointer;
}

void warm_up(weft_resource *pool, size_t bytes, size_t count) {
    void *blocks[MOST_WARM_BLOCKS];
    assert_in_range(count, 0, MOST_WARM_BLOCKS);
    for (size_t i = 0; i < count; i++)
        blocks[i] = allocate(pool, NULL, bytes);
    for (size_t i = 0; i < count; i++)
        assert_ok(weft_resource_free(NULL, pool, blocks[i]));
}

weft_resource_info describe(weft_resource *resource) {
    weft_resource_info info = {.size = sizeof info};
    assert_ok(weft_resource_describe(resource, &info));
    return info;
}

bool holds_only(weft_queue *queue, const void *memory, uint8_t byte, size_t bytes) {
    uint8_t *copy = calloc(bytes, 1);
    bool matches =
        copy && weft_copy(queue, copy, memory, bytes) == WEFT_OK && weft_queue_wait(queue) == WEFT_OK;
    for (size_t i = 0; matches && i < bytes; i++)
        matches = copy[i] == byte;
    free(copy);
    return matches;
}
