/* What engine.c and queue.c share. All of it is under the engine's lock. */
#ifndef WEFT_BACKENDS_CHECK_TASKS_H
#define WEFT_BACKENDS_CHECK_TASKS_H

#include "engine.h"

#include <stdalign.h>

typedef struct task {
    struct task *next;
    weft_command command;
    weft_check_stamp stamp;
    weft_check_clock clock;
    uint64_t turns_when_queued;
    bool is_speculable; /* may run before it is wanted, since the host cannot tell */
    alignas(max_align_t) char arguments[];
} task;

typedef struct weft_check_queue {
    struct weft_check_queue *next;
    weft_check_engine *engine;
    task *first, *last;
    size_t pending;
    uint64_t wanted; /* the commands up to this number may run */
    weft_check_clock clock;
    unsigned slot;
    bool is_calling_host;
    bool has_host_thread; /* one that is still to be joined */
    pthread_t host_thread;
} check_queue;

typedef struct check_signal {
    check_queue *queue; /* NULL once complete */
    uint64_t number;
    weft_check_clock clock;
} check_signal;

static inline void want(check_queue *queue, uint64_t number) {
    if (queue->wanted < number) {
        queue->wanted = number;
        pthread_cond_signal(&queue->engine->work_wanted);
    }
}

static inline bool has_passed(const check_queue *queue, uint64_t number) {
    return !queue->first || queue->first->stamp.number > number;
}

static inline void join_host_thread(check_queue *queue) {
    if (queue->has_host_thread)
        pthread_join(queue->host_thread, NULL);
    queue->has_host_thread = false;
}

#endif
