/**
 * Events, barriers and timers.
 *
 * An event is made once and recorded any number of times. One that was never recorded is complete. A wait
 * binds to the record that is current when the wait is made; later records do not move it. Events are
 * thread-safe.
 */
#ifndef WEFT_EVENT_H
#define WEFT_EVENT_H

#include "queue.h"

typedef struct weft_event weft_event;
typedef struct weft_stopwatch weft_stopwatch;

typedef struct weft_event_options {
    size_t size;
    const char *label; /**< for messages and drawings; copied */
    uint32_t wait;     /**< a weft_wait_mode, for the host's waits */
    bool timed;        /**< for weft_event_elapsed; makes a record dearer */
} weft_event_options;

/** Makes an event that can be recorded on the queues of `device`, and waited for on those of any. */
WEFT_API weft_status weft_event_create(weft_device *device, const weft_event_options *options,
                                       weft_event **event);

/** Does not block. Pending records, queued waits and graphs that use the event carry on. Takes NULL. */
WEFT_API void weft_event_destroy(weft_event *event);

/** Makes the event stand for everything that is on the queue now. */
WEFT_API weft_status weft_event_record(weft_queue *queue, weft_event *event);

/** Says, without blocking, whether the current record is complete. */
WEFT_API weft_status weft_event_is_complete(weft_event *event, bool *is_complete);

/** Blocks until the current record is complete. Reports a fault on the device. */
WEFT_API weft_status weft_event_wait(weft_event *event);

/** The same, but gives up with WEFT_ERROR_TIMEOUT after `seconds`, which may be 0 or INFINITY. */
WEFT_API weft_status weft_event_wait_for(weft_event *event, double seconds);

/** Makes later work on the queue wait for the event's current record. */
WEFT_API weft_status weft_queue_wait_event(weft_queue *queue, weft_event *event);

/**
 * Makes later work on the queue wait for all earlier work on it and for `count` events, then records `done`
 * unless that is NULL.
 */
WEFT_API weft_status weft_queue_barrier(weft_queue *queue, weft_event *const *events, size_t count,
                                        weft_event *done);

/**
 * The time from the record of `start` to that of `stop`, which is negative if `stop` came first. Fails with
 * WEFT_ERROR_STATE unless both are timed, recorded and complete. They must be of one device.
 */
WEFT_API weft_status weft_event_elapsed(weft_event *start, weft_event *stop, double *seconds);

typedef struct weft_stopwatch_reading {
    double span_seconds;   /**< from start to stop, on the device */
    double kernel_seconds; /**< the sum of the kernels' own times, those inside graphs included */
    uint64_t kernel_count;
} weft_stopwatch_reading;

/** Makes a stopwatch for `queue`. Start, stop and destroy it while no other thread is using the queue. */
WEFT_API weft_status weft_stopwatch_create(weft_queue *queue, weft_stopwatch **stopwatch);

/** Does not block. Takes NULL. */
WEFT_API void weft_stopwatch_destroy(weft_stopwatch *stopwatch);

/** Starts from zero. One stopwatch at a time runs on a queue, and it times each kernel, at some cost. */
WEFT_API weft_status weft_stopwatch_start(weft_stopwatch *stopwatch);

/** Queues the stop, and does not block. */
WEFT_API weft_status weft_stopwatch_stop(weft_stopwatch *stopwatch);

/** Waits until the queue has passed the stop. */
WEFT_API weft_status weft_stopwatch_read(weft_stopwatch *stopwatch, weft_stopwatch_reading *reading);

#endif
