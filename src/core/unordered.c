#include "core/unordered.h"

#include "core/event.h"
#include "core/heap.h"
#include "core/submit.h"

/* An upload, a download and two kernels at once. */
enum { SUBQUEUE_COUNT = 4, ALL_SUBQUEUES = (1 << SUBQUEUE_COUNT) - 1 };

struct weft_unordered {
    pthread_mutex_t lock;
    weft_queue *subqueues[SUBQUEUE_COUNT];
    unsigned current;
    unsigned sequence_depth;
    unsigned ahead; /* a bit for each subqueue with work that the parent queue has not followed */
    unsigned
        behind; /* a bit for each subqueue that has not followed the parent queue since the last barrier */
};

weft_status weft_unordered_create(const weft_queue *queue, weft_unordered **created) {
    weft_unordered *unordered = weft_heap_allocate_lines(sizeof *unordered);
    if (!unordered)
        return WEFT_ERROR_MEMORY;
    pthread_mutex_init(&unordered->lock, NULL);
    weft_queue_options options = {.size = sizeof options, .label = queue->label, .priority = queue->priority};
    for (unsigned i = 0; i < SUBQUEUE_COUNT; i++) {
        weft_status status = weft_queue_create(queue->device, &options, &unordered->subqueues[i]);
        if (status != WEFT_OK) {
            weft_unordered_destroy(unordered);
            return status;
        }
    }
    *created = unordered;
    return WEFT_OK;
}

void weft_unordered_destroy(weft_unordered *unordered) {
    if (!unordered)
        return;
    for (unsigned i = 0; i < SUBQUEUE_COUNT; i++)
        weft_queue_destroy(unordered->subqueues[i]);
    pthread_mutex_destroy(&unordered->lock);
    weft_heap_free(unordered);
}

weft_status weft_queue_drain(weft_queue *queue) {
    const weft_backend *backend = queue->device->backend;
    uint64_t position = weft_queue_position(queue);
    for (unsigned i = 0; queue->unordered && i < SUBQUEUE_COUNT; i++)
        WEFT_TRY(backend->queue_wait(queue->unordered->subqueues[i]));
    WEFT_TRY(backend->queue_wait(queue));
    weft_queue_note_passed(queue, position);
    return WEFT_OK;
}

weft_status weft_unordered_query(weft_unordered *unordered, bool *is_idle) {
    for (unsigned i = 0; i < SUBQUEUE_COUNT && *is_idle; i++)
        WEFT_TRY(weft_queue_query(unordered->subqueues[i], is_idle));
    return WEFT_OK;
}

static weft_status catch_up(weft_queue *queue, unsigned index) {
    weft_unordered *unordered = queue->unordered;
    if (!(unordered->behind >> index & 1))
        return WEFT_OK;
    /* The parent queue has not followed the subqueues, so this record vouches for no position. */
    WEFT_TRY(weft_event_signal(queue, queue->marker, 0));
    WEFT_TRY(weft_queue_wait_now(unordered->subqueues[index], queue->marker));
    unordered->behind &= ~(1U << index);
    return WEFT_OK;
}

static void move_on(weft_unordered *unordered) {
    unordered->current = (unordered->current + 1) % SUBQUEUE_COUNT;
    weft_queue *subqueue = unordered->subqueues[unordered->current];
    if (subqueue->device->backend->begin_independent)
        subqueue->device->backend->begin_independent(subqueue);
}

weft_status weft_subqueue_acquire(weft_queue *queue, weft_queue **subqueue) {
    weft_unordered *unordered = queue->unordered;
    pthread_mutex_lock(&unordered->lock);
    if (!unordered->sequence_depth)
        move_on(unordered);
    weft_status status = catch_up(queue, unordered->current);
    *subqueue = unordered->subqueues[unordered->current];
    if (status != WEFT_OK)
        pthread_mutex_unlock(&unordered->lock);
    return status;
}

void weft_subqueue_release(weft_queue *queue) {
    queue->unordered->ahead |= 1U << queue->unordered->current;
    weft_queue_count_command(queue);
    pthread_mutex_unlock(&queue->unordered->lock);
}

static weft_status follow_subqueues(weft_queue *queue) {
    weft_unordered *unordered = queue->unordered;
    for (; unordered->ahead; unordered->ahead &= unordered->ahead - 1) {
        weft_queue *subqueue = unordered->subqueues[__builtin_ctz(unordered->ahead)];
        WEFT_TRY(weft_event_record_now(subqueue, subqueue->marker));
        weft_signal *signal = weft_event_retain_signal(subqueue->marker);
        /* Not counted as a command: it adds nothing to what the queue's positions stand for. */
        weft_status status = queue->device->backend->wait_signal(queue, signal);
        weft_signal_release(signal);
        WEFT_TRY(status);
    }
    unordered->behind = ALL_SUBQUEUES;
    return WEFT_OK;
}

weft_status weft_subqueues_join(weft_queue *queue) {
    pthread_mutex_lock(&queue->unordered->lock);
    weft_status status = follow_subqueues(queue);
    pthread_mutex_unlock(&queue->unordered->lock);
    return status;
}

void weft_queue_set_stopwatch(weft_queue *queue, weft_stopwatch *stopwatch) {
    queue->stopwatch = stopwatch;
    for (unsigned i = 0; queue->unordered && i < SUBQUEUE_COUNT; i++)
        queue->unordered->subqueues[i]->stopwatch = stopwatch;
}

void weft_queue_begin_sequence(weft_queue *queue) {
    if (!queue || !queue->unordered || queue->device->is_lost)
        return;
    weft_unordered *unordered = queue->unordered;
    pthread_mutex_lock(&unordered->lock);
    if (unordered->sequence_depth++ == 0)
        move_on(unordered);
    pthread_mutex_unlock(&unordered->lock);
}

void weft_queue_end_sequence(weft_queue *queue) {
    if (!queue || !queue->unordered || queue->device->is_lost)
        return;
    pthread_mutex_lock(&queue->unordered->lock);
    queue->unordered->sequence_depth -= queue->unordered->sequence_depth != 0;
    pthread_mutex_unlock(&queue->unordered->lock);
}
