/** Points in a queue's order that can still be asked about once the queue has been destroyed. */
#ifndef WEFT_MEMORY_TIMELINE_H
#define WEFT_MEMORY_TIMELINE_H

#include "core/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/**
 * A timeline lives as long as its device and serves one queue after another, with points that only grow. So a
 * sync_point needs no reference count, and nobody has to be told that a queue has gone.
 */
typedef struct weft_timeline {
    weft_attachment attachment; /**< to the queue */
    struct weft_timeline_stock *stock;
    pthread_rwlock_t lock; /**< held for reading while `queue` is in use */
    weft_queue *queue;
    uint64_t origin; /**< where the queue's own points start */
    _Atomic uint64_t passed;
    size_t index; /**< small and unique on the device */
    struct weft_timeline *next_idle;
} weft_timeline;

typedef struct weft_sync_point {
    weft_timeline *timeline; /**< NULL for a sync_point that has passed */
    uint64_t position;
} weft_sync_point;

typedef struct weft_timeline_stock {
    pthread_mutex_t lock;
    weft_timeline *idle;
    size_t count;
} weft_timeline_stock;

void weft_timeline_stock_init(weft_timeline_stock *stock);
/** Every timeline must have been returned. */
void weft_timeline_stock_destroy(weft_timeline_stock *stock);

/** The stock of a device that has resources. */
weft_timeline_stock *weft_timeline_stock_of(weft_device *device);

/** NULL until a sync_point has been taken on the queue. */
weft_timeline *weft_timeline_find(weft_queue *queue);

/** The end of what has been queued so far. With no queue, a sync_point that has passed. */
weft_sync_point weft_sync_point_now(weft_queue *queue);
/** Never blocks. */
bool weft_sync_point_has_passed(weft_sync_point sync_point);
void weft_sync_point_wait(weft_sync_point sync_point);

#endif
