/*
 * A thread that does a GPU queue's work on the host, in order. Drivers call back on one thread for all
 * queues, where a function that blocks would stall the others, or deadlock with them.
 *
 * For each task the back end shuts a *gate* in the device's queue. The thread waits until the device has come
 * to it, runs the task and opens it. Tasks are in the ring in the order of their gates, and every gate is
 * opened, even after a fault. `submit_lock` is held while the queue or the ring is full, so only calls that
 * queue something on this queue take it. `count_lock` guards the ring, and is held briefly.
 */
#ifndef WEFT_BACKENDS_GPU_HOST_RUNNER_H
#define WEFT_BACKENDS_GPU_HOST_RUNNER_H

#include "core/backend.h"

typedef struct weft_host_task {
    weft_command command; /* a host function, or a copy or fill of host memory */

    /* The back end's. */
    uint32_t ticket;
    void *reached, *released;
} weft_host_task;

typedef struct weft_host_gate {
    /* Queues what holds the device's queue at this point. */
    weft_status (*shut)(weft_queue *queue, weft_host_task *task);
    /* Blocks until the device has come to it. False if it never will, and the task is then skipped. */
    bool (*await)(weft_queue *queue, weft_host_task *task);
    void (*open)(weft_queue *queue, weft_host_task *task);
} weft_host_gate;

typedef struct weft_host_runner {
    weft_queue *queue;
    const weft_host_gate *gate;
    pthread_mutex_t submit_lock; /* keeps the tasks in the order of their gates */
    weft_host_task *ring;        /* NULL until the thread has started */
    pthread_t thread;

    pthread_mutex_t count_lock;
    pthread_cond_t has_changed;
    uint64_t added_count, taken_count;
    _Atomic bool is_stopping;
} weft_host_runner;

/* The thread starts with the first task. */
void weft_host_runner_init(weft_host_runner *runner, weft_queue *queue, const weft_host_gate *gate);
void weft_host_runner_finish(weft_host_runner *runner);

/* Starts it now. From then on no task needs memory. */
weft_status weft_host_runner_start(weft_host_runner *runner);
/* Waits for room if about a thousand tasks are pending. */
weft_status weft_host_runner_submit(weft_host_runner *runner, const weft_command *command);

#endif
