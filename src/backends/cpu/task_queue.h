/*
 * A task queue is the threads back end's queue: a ring of tasks, run in order. No thread belongs to it.
 * Whoever finishes a task starts the next, and whoever pushes one on an idle queue starts that; `pending`
 * says which it is. So at any time one thread at most has the right to start or finish a task, and needs no
 * lock for that.
 *
 * The nth task has *ticket* n. Task queues are reused and not freed until the pool is, and their tickets
 * never go back, so a queue and a ticket name a point for as long as the device is open. A queue that waits
 * for a point *parks* on the other queue, and is carried on by the thread that gets there.
 *
 * `push_lock` keeps pushers apart, and `waiter_lock` guards those who wait for the queue. Both are held only
 * briefly, and never together.
 */
#ifndef WEFT_CPU_TASK_QUEUE_H
#define WEFT_CPU_TASK_QUEUE_H

#include "backends/cpu/run_list.h"
#include "core/signal.h"

typedef struct weft_task_queue weft_task_queue;

/* It is reached once the queue has completed the task with this ticket. */
typedef struct weft_task_point {
    weft_task_queue *queue;
    uint64_t ticket;
} weft_task_point;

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
        weft_task_point point;
    };
} weft_task;

struct weft_task_queue {
    weft_cpu_job job; /* first, so that a job is also its queue */

    /* Seldom written. */
    weft_run_list *run_list;
    weft_task_queue *next_in_pool, *next_spare;
    unsigned char *ring; /* a spare queue may have none */

    /* For those who push. */
    _Alignas(WEFT_LINE_PAIR) pthread_mutex_t push_lock;
    uint64_t tail;
    _Atomic uint64_t submitted;

    /* For whoever runs the tasks. */
    _Alignas(WEFT_LINE_PAIR) _Atomic uint64_t completed;
    _Atomic uint64_t head;
    _Atomic uint64_t wake_ticket; /* the first that a sleeping thread or a parked queue is waiting for */
    _Atomic uint32_t pending;
    _Atomic bool is_parked;

    _Alignas(WEFT_LINE_PAIR) pthread_mutex_t waiter_lock;
    _Atomic uint32_t wake_count; /* the futex of the sleeping threads */
    bool has_sleepers;
    weft_task_queue *first_parked, *last_parked; /* the queues that wait for this one, by rising ticket */

    /* While this one is parked, or about to be carried on. */
    weft_task_queue *next_waiting;
    uint64_t awaited_ticket;

    /* Host functions may block, so each queue runs them on a thread of its own, started on demand. */
    _Atomic uint32_t host_request;
    bool has_host_thread;
    pthread_t host_thread;
};

/* It has no ring yet. */
weft_status weft_task_queue_create(weft_run_list *run_list, uint32_t slot_count, weft_task_queue **created);
void weft_task_queue_destroy(weft_task_queue *queue);

/* Gives the queue a ring, unless it has one. */
weft_status weft_task_queue_reserve_ring(weft_task_queue *queue);
weft_status weft_task_queue_start_host_thread(weft_task_queue *queue);
/* For both, the queue must be idle. */
void weft_task_queue_free_ring(weft_task_queue *queue);
void weft_task_queue_stop_host_thread(weft_task_queue *queue);

/* Queues a copy of the task and gives its ticket; or gives 0 if the ring is full. */
uint64_t weft_task_queue_try_push(weft_task_queue *queue, const weft_task *task);

/* For the thread that finished the running task. It starts the next ones. `runner` may be NULL. */
void weft_task_queue_finish_task(weft_task_queue *queue, weft_job_runner *runner);

static inline bool weft_task_point_is_reached(weft_task_point point) {
    return atomic_load(&point.queue->completed) >= point.ticket;
}

/* Sleeps until it is reached. */
void weft_task_point_sleep(weft_task_point point);

#endif
