/*
 * Work that is put off until a queue has passed a position, such as freeing what its commands still use. It
 * is run by a later call that finds the position passed, at the latest by weft_queue_destroy, and never in a
 * host function.
 */
#ifndef WEFT_CORE_GARBAGE_H
#define WEFT_CORE_GARBAGE_H

#include "core/queue.h"

/* Embedded in its owner's struct, so that putting something off cannot fail. */
typedef struct weft_garbage {
    void (*dispose)(struct weft_garbage *garbage); /* must not wait for queued work */
    uint64_t position;
    STAILQ_ENTRY(weft_garbage) link;
} weft_garbage;

/* For both, the queue may have been destroyed, but its device must be open. */
void weft_queue_add_garbage(weft_queue *queue, weft_garbage *garbage);
/* Disposes, oldest first, of what the queue is already known to have passed. */
void weft_queue_collect_garbage(weft_queue *queue);

/* Retains the next of the device's queues that have garbage, taking them in turn; NULL if there is none. */
weft_queue *weft_device_next_queue_with_garbage(weft_device *device);

#endif
