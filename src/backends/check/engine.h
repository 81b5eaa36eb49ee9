/*
 * The check device's queues.
 *
 * The model: one thread serves the whole device and runs one command at a time; only host functions get
 * threads of their own. A command is put off until someone waits for it or asks about it, and then later
 * commands of other queues overtake it where nothing forbids that. Each command carries a vector clock of all
 * that the program has ordered before it (order.h), against which its accesses are judged.
 *
 * The invariants: a queue's commands run in the order in which they were queued, whatever their clocks say.
 * The host's clock holds only what a wait, a query or a host function has shown the host to be complete, so
 * what merely happened to run first orders nothing.
 *
 * The locks: the engine's lock guards every queue, signal and clock, and is released while a command runs.
 * The memory's lock may be taken under it, and not the other way round. The runner and the watch belong to
 * the device's thread. All functions here are thread-safe.
 */
#ifndef WEFT_BACKENDS_CHECK_ENGINE_H
#define WEFT_BACKENDS_CHECK_ENGINE_H

#include "memory.h"
#include "runner.h"

typedef struct weft_check_engine {
    weft_device *device;
    weft_check_settings settings;
    weft_check_memory memory;
    weft_watch *watch;
    weft_runner *runner;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t work_wanted, work_done;
    struct weft_check_queue *queues;
    uint64_t queued_count, finished_count;
    weft_check_clock chain_ends, host_clock;
    bool
        is_settled; /* the host knew every command to be complete when it queued the oldest that is pending */
    bool is_stopping;
} weft_check_engine;

/* These take the device whose state the engine is. */
weft_status weft_check_engine_start(weft_device *device, weft_check_settings settings);
void weft_check_engine_stop(weft_device *device);
void weft_check_note_allocation(weft_device *device, const weft_allocation_note *note);

weft_status weft_check_queue_create(weft_queue *queue);
void weft_check_queue_destroy(weft_queue *queue);
weft_status weft_check_queue_submit(weft_queue *queue, const weft_command *command);
/* Queues all nodes or none. They run in their order, and are judged by their edges. */
weft_status weft_check_queue_submit_graph(weft_queue *queue, const weft_native_graph *graph);
void weft_check_queue_begin_independent(weft_queue *queue);
weft_status weft_check_queue_wait(weft_queue *queue);
weft_status weft_check_queue_query(weft_queue *queue, bool *is_idle);

weft_status weft_check_signal_create(weft_signal *signal);
void weft_check_signal_destroy(weft_signal *signal);
weft_status weft_check_signal_wait(weft_signal *signal);
weft_status weft_check_signal_query(weft_signal *signal, bool *is_complete);

#endif
