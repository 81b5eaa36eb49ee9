/*
 * A stream is the queue of the threads back end: a ring of tasks, run in order. No thread belongs to it.
 * Whoever finishes a task starts the next, and whoever queues one on an idle stream starts that.
 *
 * Streams are reused and not freed until the pool is, and their counts never go back. So workers can scan
 * them without a lock, and a stream and a ticket name a point for as long as the device is open.
 */
#ifndef WEFT_CPU_STREAM_H
#define WEFT_CPU_STREAM_H

#include "backends/cpu/job.h"
#include "core/signal.h"

typedef struct weft_stream weft_stream;
typedef struct weft_worker_pool weft_worker_pool;

/* A stream has reached a ticket once it has completed that many tasks. */
typedef struct weft_stream_point {
    weft_stream *stream;
    uint64_t ticket;
} weft_stream_point;

typedef enum weft_task_kind {
    WEFT_TASK_LAUNCH,
    WEFT_TASK_COPY,
    WEFT_TASK_FILL,
    WEFT_TASK_HOST,
    WEFT_TASK_READ_CLOCK,
    WEFT_TASK_WAIT,
} weft_task_kind;

typedef struct weft_task {
    weft_task_kind kind;
    uint32_t bytes; /* in the ring, with a launch's arguments */
    union {
        weft_launch_command launch;
        weft_copy_command copy;
        weft_fill_command fill;
        weft_host_command host;
        weft_signal *signal; /* retained */
        weft_stream_point point;
    };
} weft_task;

struct weft_stream {
    weft_job job;

    /* Seldom written. */
    weft_worker_pool *pool;
    weft_stream *next_in_pool;
    unsigned char *ring;
    _Atomic bool is_taken;

    /* For those who queue. */
    _Alignas(WEFT_LINE_PAIR) pthread_mutex_t queue_lock;
    uint64_t tail;
    _Atomic uint64_t submitted;
    _Atomic uint32_t guest_count;

    /* For whoever runs the tasks. */
    _Alignas(WEFT_LINE_PAIR) _Atomic uint64_t completed;
    _Atomic uint64_t head;
    _Atomic uint64_t alarm; /* the first ticket that a sleeper or a parked stream is waiting for */
    _Atomic uint32_t pending;
    _Atomic bool is_parked;

    _Alignas(WEFT_LINE_PAIR) pthread_mutex_t alarm_lock;
    _Atomic uint32_t alarm_count;
    bool has_sleepers;
    weft_stream *parked; /* the streams that wait for this one */
    weft_stream *next_parked;

    /* Host functions may block, so each stream runs them on a thread of its own, started on demand. */
    _Atomic uint32_t host_order;
    bool has_host_thread;
    pthread_t host_thread;
};

weft_status weft_stream_create(weft_worker_pool *pool, uint32_t seat_count, weft_stream **created);
void weft_stream_destroy(weft_stream *stream);

weft_status weft_stream_start_host_thread(weft_stream *stream);
/* The stream must be idle. */
void weft_stream_stop_host_thread(weft_stream *stream);

/* Queues a copy of the task and gives its ticket; or gives 0 if the ring is full. */
uint64_t weft_stream_try_push(weft_stream *stream, const weft_task *task);

/* For the thread that finished the running task. */
void weft_stream_finish_task(weft_stream *stream);

static inline bool weft_stream_has_reached(weft_stream_point point) {
    return atomic_load(&point.stream->completed) >= point.ticket;
}

void weft_stream_sleep_until(weft_stream_point point);

#endif
