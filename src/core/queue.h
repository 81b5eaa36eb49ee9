/* Queues, as the rest of the library sees them. */
#ifndef WEFT_CORE_QUEUE_H
#define WEFT_CORE_QUEUE_H

#include "core/device.h"

struct weft_queue {
    weft_device *device;
    void *state;   /* the back end's */
    void *wrapped; /* a native queue that is someone else's, or NULL */
    weft_priority priority;
    weft_wait_mode wait_mode; /* for WEFT_WAIT_SLEEP the core waits for a signal, unless that fails */
    uint64_t number;          /* unique in the process, from 1 */
    char label[WEFT_LABEL_BYTES];
    weft_attachments attachments;

    /* The core's. */
    struct weft_branch *branch;       /* while it records a graph */
    struct weft_unordered *unordered; /* if it is */
    weft_stopwatch *stopwatch;        /* while one runs */
    _Atomic uint64_t submitted, passed;
    _Atomic bool is_exposed;
    _Atomic uint32_t references;
    weft_event *marker, *probe;
    pthread_mutex_t probe_lock; /* keeps the queue from being destroyed while it is polled */
    bool is_destroyed;
};

/* weft_queue_create over a native queue, which stays the caller's. */
weft_status weft_queue_wrap(weft_device *device, void *native, const weft_queue_options *given,
                            weft_queue **created);

/* Says that from now on, work may reach the native queue without Weft's knowledge. */
void weft_queue_expose(weft_queue *queue);

/*
 * Keeps the struct, but not the queue or its device, alive after weft_queue_destroy. A destroyed queue has
 * passed every position.
 */
void weft_queue_retain(weft_queue *queue);
void weft_queue_release(weft_queue *queue);

/* A point after everything queued so far. Positions never decrease. */
static inline uint64_t weft_queue_position(weft_queue *queue) {
    if (atomic_load_explicit(&queue->is_exposed, memory_order_relaxed))
        return atomic_fetch_add(&queue->submitted, 1) + 1;
    return atomic_load_explicit(&queue->submitted, memory_order_acquire);
}

/* Whether some wait or query has already shown that the queue passed `position`. */
static inline bool weft_queue_has_passed(const weft_queue *queue, uint64_t position) {
    return atomic_load_explicit(&queue->passed, memory_order_acquire) >= position;
}

/* The same, but asks the device. Does not block, and in time turns true even if the queue is never idle. */
bool weft_queue_poll(weft_queue *queue, uint64_t position);

/* Blocks until the queue has passed `position`, even while it records a graph or is being destroyed. */
weft_status weft_queue_wait_for_position(weft_queue *queue, uint64_t position);

static inline bool weft_queue_is_recording(const weft_queue *queue) {
    return queue->branch != NULL;
}

/* Whether a command queued now is sure to run after all that were queued before it. */
static inline bool weft_queue_runs_in_order(const weft_queue *queue) {
    return !queue->branch && !queue->unordered;
}

/* Fails, saying that `action` cannot be recorded, if the queue is recording. */
weft_status weft_queue_refuse_recording(const weft_queue *queue, const char *action);

/* Something that recorded commands use, such as scratch memory. Embedded in its owner's struct. */
typedef struct weft_keepalive {
    struct weft_keepalive *next;
    void (*release)(struct weft_keepalive *hold);
} weft_keepalive;

/*
 * Hands `hold` to the graph that `queue` is recording. It is released once that recording has been replaced
 * or destroyed and all its launches have finished; at the latest, before the device's attachments are
 * detached.
 */
void weft_queue_keep_alive(weft_queue *queue, weft_keepalive *hold);

/* The holds of the recording that `queue` is replacing. They last until the new one ends. */
const weft_keepalive *weft_queue_replaced_keepalives(const weft_queue *queue);

/* Releases the holds of the device's graphs that are due, such as when memory is short. */
void weft_device_collect_garbage(weft_device *device);

#endif
