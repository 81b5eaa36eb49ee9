/*
 * An unordered queue deals its commands out to subqueues, which are in-order queues. Its own back-end queue,
 * the trunk, takes only records and waits: it follows the subqueues at a barrier, and they follow it
 * afterwards.
 */
#ifndef WEFT_CORE_UNORDERED_H
#define WEFT_CORE_UNORDERED_H

#include "core/queue.h"

typedef struct weft_unordered weft_unordered;

weft_status weft_unordered_create(const weft_queue *queue, weft_unordered **created);
/* Takes NULL. */
void weft_unordered_destroy(weft_unordered *unordered);

/* Waits for a queue and any subqueues that it has, without queuing anything and so without needing memory. */
weft_status weft_queue_drain(weft_queue *queue);

weft_status weft_unordered_query(weft_unordered *unordered, bool *is_idle);

/* Gives the subqueue for the next command, and keeps other threads out until it is released. */
weft_status weft_subqueue_acquire(weft_queue *queue, weft_queue **subqueue);
void weft_subqueue_release(weft_queue *queue);

weft_status weft_subqueues_join(weft_queue *queue);

/* Puts all earlier commands, and what is on the parent queue, before all later ones. Nothing on an in-order
 * queue.
 */
static inline weft_status weft_unordered_join(weft_queue *queue) {
    return queue->unordered ? weft_subqueues_join(queue) : WEFT_OK;
}

/* Sets the stopwatch of a queue and of any subqueues that it has. */
void weft_queue_set_stopwatch(weft_queue *queue, weft_stopwatch *stopwatch);

#endif
