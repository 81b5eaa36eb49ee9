#include "core/queue.h"

#include "core/heap.h"
#include "core/thread.h"

/* The top bit of `pins`. */
#define IS_DESTROYED (UINT32_C(1) << 31)

void weft_queue_retain(weft_queue *queue) {
    atomic_fetch_add_explicit(&queue->references, 1, memory_order_relaxed);
}

void weft_queue_release(weft_queue *queue) {
    if (queue && atomic_fetch_sub(&queue->references, 1) == 1)
        weft_heap_free(queue);
}

bool weft_queue_pin(weft_queue *queue) {
    uint32_t pins = atomic_load(&queue->pins);
    while (!(pins & IS_DESTROYED))
        if (atomic_compare_exchange_weak(&queue->pins, &pins, pins + 1))
            return true;
    return false;
}

void weft_queue_unpin(weft_queue *queue) {
    atomic_fetch_sub(&queue->pins, 1);
}

/* Whoever has a pin is asking about finished work, or waiting for it, and will let go in a moment. */
void weft_queue_mark_destroyed(weft_queue *queue) {
    weft_queue_note_passed(queue, UINT64_MAX);
    if ((atomic_fetch_or(&queue->pins, IS_DESTROYED) & ~IS_DESTROYED) == 0)
        return;
    for (const uint64_t start = weft_nanoseconds(); atomic_load(&queue->pins) != IS_DESTROYED;)
        weft_pause_between_polls(WEFT_WAIT_DEFAULT, weft_nanoseconds() - start, WEFT_FOREVER);
}

bool weft_queue_is_destroyed(const weft_queue *queue) {
    return atomic_load(&queue->pins) & IS_DESTROYED;
}

void weft_queue_note_passed(weft_queue *queue, uint64_t position) {
    uint64_t passed = atomic_load_explicit(&queue->passed, memory_order_relaxed);
    while (passed < position && !atomic_compare_exchange_weak(&queue->passed, &passed, position)) {
    }
}

void weft_queue_expose(weft_queue *queue) {
    atomic_store(&queue->is_exposed, true);
}

weft_device *weft_queue_device(const weft_queue *queue) {
    return queue ? queue->device : NULL;
}

const char *weft_queue_label(const weft_queue *queue) {
    return queue ? queue->label : "";
}

weft_status weft_queue_refuse_recording(const weft_queue *queue, const char *action) {
    if (!queue->branch)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_STATE, "%s cannot be recorded, and '%s' is recording the graph '%s'", action,
                     queue->label, queue->graph_label);
}

weft_status weft_wait_mode_check(uint32_t mode) {
    return mode > WEFT_WAIT_SLEEP ? weft_fail(WEFT_ERROR_ARGUMENT, "%u is not a weft_wait_mode", mode)
                                  : WEFT_OK;
}
