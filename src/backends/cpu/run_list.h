/*
 * The jobs that workers look through for work, and the futex on which they sleep when there is none.
 *
 * A job joins the list when it is published, and stays while it is idle, so that a queue which launches often
 * pays one load for it. Once many are idle they are all taken off. So the cost of a launch depends on the
 * queues that are busy, and not on how many there are or have been.
 *
 * The lock is for changing the list, which is read without it. Jobs are not freed while the device is open,
 * they join only at the front, and one that leaves keeps its link. So a reader may see a job twice, but never
 * misses one that stays. Whoever publishes and whoever unlists each write first and then read what the other
 * writes, and so do a publisher and a worker that is about to sleep: one of the two always notices.
 *
 * A worker that is awake and not running blocks is *searching*. A publisher wakes sleepers only for the units
 * that searching workers cannot take, so a chain of small kernels does not keep every core spinning. A worker
 * that stops searching may have been counted on for another job, and so wakes a sleeper for that in its
 * place.
 */
#ifndef WEFT_CPU_RUN_LIST_H
#define WEFT_CPU_RUN_LIST_H

#include "backends/cpu/job.h"

#include <pthread.h>

/* Only its own worker writes it, and others read it only while some worker sleeps. */
typedef struct weft_search_flag {
    _Alignas(WEFT_LINE_PAIR) _Atomic bool is_searching;
} weft_search_flag;

typedef struct weft_run_list {
    _Atomic(weft_cpu_job *) first;
    uint32_t worker_count;
    weft_search_flag *flags; /* one for each worker */
    _Atomic bool is_stopping;

    _Alignas(WEFT_LINE_PAIR) _Atomic uint32_t sleeper_count;
    _Atomic uint32_t wake_count; /* the futex */
    pthread_mutex_t lock;
} weft_run_list;

weft_status weft_run_list_init(weft_run_list *list, uint32_t worker_count);
void weft_run_list_destroy(weft_run_list *list);
/* Sets `is_stopping`, and wakes all workers. */
void weft_run_list_stop(weft_run_list *list);

/* For a job that has just been published: lists it if need be, and wakes workers for it. */
void weft_run_list_announce(weft_run_list *list, weft_cpu_job *job, uint32_t unit_count);

/* For a reader that has met so many idle jobs. If they are too many, it takes the idle ones off the list. */
void weft_run_list_prune(weft_run_list *list, uint32_t idle_count);

/* Whether a job other than this one has units left, and no calling thread to run them. */
bool weft_run_list_has_other_work(weft_run_list *list, const weft_cpu_job *job);

/* The rest are for the worker with this index. */

static inline void weft_run_list_start_searching(weft_run_list *list, uint32_t worker) {
    atomic_store_explicit(&list->flags[worker].is_searching, true, memory_order_relaxed);
}

/* `taken` is the job whose blocks it is about to run, or NULL. */
void weft_run_list_stop_searching(weft_run_list *list, uint32_t worker, const weft_cpu_job *taken);

/* Sleeps until a job is announced, unless one is there already, and then searches. May return early. */
void weft_run_list_sleep(weft_run_list *list, uint32_t worker);

#endif
