/*
 * The check device's queues. A command runs only once someone has waited for it or asked about it, on one
 * thread that serves the whole device. All of this is thread-safe.
 */
#ifndef WEFT_BACKENDS_CHECK_ENGINE_H
#define WEFT_BACKENDS_CHECK_ENGINE_H

#include "core/backend.h"
#include "memory.h"
#include "runner.h"

typedef struct weft_check_engine {
    weft_device *device;
    weft_check_memory memory;
    weft_runner *runner;
    pthread_t thread;

    pthread_mutex_t lock; /* for the rest, and for the queues' and signals' states */
    pthread_cond_t work_wanted, work_done;
    struct weft_check_queue *queues;
    uint64_t queued_count, started_count, finished_count;
    unsigned queues_ever;
    bool is_stopping;
} weft_check_engine;

/* These take the device whose state the engine is. */
weft_status weft_check_engine_start(weft_device *device, uint64_t seed);
void weft_check_engine_stop(weft_device *device);

weft_status weft_check_queue_create(weft_queue *queue);
void weft_check_queue_destroy(weft_queue *queue);
weft_status weft_check_queue_submit(weft_queue *queue, const weft_command *command);
weft_status weft_check_queue_wait(weft_queue *queue);
weft_status weft_check_queue_query(weft_queue *queue, bool *is_idle);

weft_status weft_check_signal_create(weft_signal *signal);
void weft_check_signal_destroy(weft_signal *signal);
weft_status weft_check_signal_wait(weft_signal *signal);
weft_status weft_check_signal_query(weft_signal *signal, bool *is_complete);

#endif
