/**
 * Queues: commands run in the order in which they were queued, unless the queue is unordered.
 *
 * Any number of threads may use a queue at once, except while it records a graph. Queuing does not wait for
 * the work, but may wait for room once about a thousand commands are pending. On "serial", work is done when
 * the call returns.
 */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include "device.h"

typedef struct weft_queue weft_queue;

/** What a host thread does while it waits. */
typedef enum weft_wait_mode {
    WEFT_WAIT_DEFAULT = 0, /**< whatever suits the device; on "threads" it helps to run the kernels */
    WEFT_WAIT_SPIN = 1,    /**< keeps its core, for the least delay */
    WEFT_WAIT_SLEEP = 2,   /**< gives up its core */
} weft_wait_mode;

typedef enum weft_priority {
    WEFT_PRIORITY_LOW = -1,
    WEFT_PRIORITY_NORMAL = 0,
    WEFT_PRIORITY_HIGH = 1,
} weft_priority;

typedef struct weft_queue_options {
    size_t size;
    const char *label; /**< for messages and tools; copied */
    int32_t priority;  /**< a weft_priority; a hint, see weft_device_info */
    uint32_t wait;     /**< a weft_wait_mode, for weft_queue_wait */
    bool unordered;    /**< commands may overlap until the next barrier, record, or wait for an event */
} weft_queue_options;

/** Makes an idle queue. */
WEFT_API weft_status weft_queue_create(weft_device *device, const weft_queue_options *options,
                                       weft_queue **queue);

/** Waits for the queue's work, then frees it. Takes NULL. Events recorded on it stay usable. */
WEFT_API void weft_queue_destroy(weft_queue *queue);

/** The queue's device, borrowed; NULL for NULL. */
WEFT_API weft_device *weft_queue_device(const weft_queue *queue);

/** The label that the queue was given, or one made up for it; "" for NULL. */
WEFT_API const char *weft_queue_label(const weft_queue *queue);

/** Blocks until everything queued so far is done. Reports a fault on the device, now and ever after. */
WEFT_API weft_status weft_queue_wait(weft_queue *queue);

/** Says, without blocking, whether everything queued so far is done. */
WEFT_API weft_status weft_queue_is_idle(weft_queue *queue, bool *is_idle);

/** Makes later work on `queue` wait for what is on `leader` now, which may be of any device. */
WEFT_API weft_status weft_queue_follow(weft_queue *queue, weft_queue *leader);

/**
 * Between these two, commands keep their order even on an unordered queue: for an operation made of several
 * commands. They nest, take NULL, and do nothing on an in-order queue.
 */
WEFT_API void weft_queue_begin_sequence(weft_queue *queue);
WEFT_API void weft_queue_end_sequence(weft_queue *queue);

/**
 * Queues a copy between host memory and memory of the queue's device, in any direction. The ranges must not
 * overlap. Keep both alive until the queue has passed the copy.
 */
WEFT_API weft_status weft_copy(weft_queue *queue, void *target, const void *source, size_t bytes);

/** Queues setting `bytes` bytes to `byte`. */
WEFT_API weft_status weft_fill(weft_queue *queue, void *target, uint8_t byte, size_t bytes);

typedef void weft_host_function(void *context);

/**
 * Queues a call of `function`, on any thread; later commands wait for it to return. It may block, but must
 * not use queues, events or graphs: a wait made from it is refused.
 */
WEFT_API weft_status weft_call_host(weft_queue *queue, weft_host_function *function, void *context);

#endif
