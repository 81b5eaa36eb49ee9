#include "core/stopwatch.h"

#include "core/backend.h"
#include "core/heap.h"
#include "core/timer.h"
#include "core/unordered.h"

typedef enum phase { NEVER_STARTED, RUNNING, STOPPED } phase;

struct weft_stopwatch {
    weft_device *device;
    weft_queue *queue;
    phase phase;
    weft_event *start, *stop;

    pthread_mutex_t launch_lock; /* keeps one thread's kernel out of another's lap, and guards the reading */
    weft_timer kernels;
    weft_stopwatch_reading reading;
};

static weft_status add_finished_laps(weft_stopwatch *stopwatch) {
    for (;;) {
        weft_lap *lap = NULL;
        double seconds = 0;
        WEFT_TRY(weft_timer_take_finished(&stopwatch->kernels, &lap, &seconds));
        if (!lap)
            return WEFT_OK;
        stopwatch->reading.kernel_seconds += seconds;
        stopwatch->reading.kernel_count++;
        weft_timer_recycle(&stopwatch->kernels, lap);
    }
}

static weft_status launch_in_lap(weft_stopwatch *stopwatch, weft_queue *queue,
                                 const weft_launch_command *launch) {
    if (weft_timer_should_collect(&stopwatch->kernels))
        WEFT_TRY(add_finished_laps(stopwatch));
    weft_lap *lap = NULL;
    WEFT_TRY(weft_timer_start(&stopwatch->kernels, queue, &lap));
    const weft_status status = queue->device->backend->launch(queue, launch);
    if (status != WEFT_OK) {
        weft_timer_recycle(&stopwatch->kernels, lap);
        return status;
    }
    /* The kernel is queued even if the record after it fails. */
    weft_queue_count_command(queue);
    return weft_timer_stop(&stopwatch->kernels, queue, lap);
}

weft_status weft_stopwatch_launch(weft_queue *queue, const weft_launch_command *launch) {
    weft_stopwatch *stopwatch = queue->stopwatch;
    pthread_mutex_lock(&stopwatch->launch_lock);
    weft_status status = launch_in_lap(stopwatch, queue, launch);
    pthread_mutex_unlock(&stopwatch->launch_lock);
    return status;
}

static void set_stopwatch(weft_queue *queue, weft_stopwatch *stopwatch) {
    queue->stopwatch = stopwatch;
    for (unsigned i = 0; weft_subqueue_at(queue, i); i++)
        weft_subqueue_at(queue, i)->stopwatch = stopwatch;
}

weft_status weft_stopwatch_create(weft_queue *queue, weft_stopwatch **stopwatch) {
    WEFT_REQUIRE(stopwatch);
    *stopwatch = NULL;
    WEFT_REQUIRE(queue);
    weft_stopwatch *created = weft_heap_allocate(sizeof *created);
    if (!created)
        return WEFT_ERROR_MEMORY;
    created->device = queue->device;
    created->queue = queue;
    weft_queue_retain(queue);
    pthread_mutex_init(&created->launch_lock, NULL);
    weft_timer_init(&created->kernels, queue->device, sizeof(weft_lap));
    weft_event_options options = {.size = sizeof options, .label = "stopwatch", .timed = true};
    weft_status status = weft_event_create(queue->device, &options, &created->start);
    if (status == WEFT_OK)
        status = weft_event_create(queue->device, &options, &created->stop);
    if (status == WEFT_OK)
        *stopwatch = created;
    else
        weft_stopwatch_destroy(created);
    return status;
}

void weft_stopwatch_destroy(weft_stopwatch *stopwatch) {
    if (!stopwatch)
        return;
    if (stopwatch->phase == RUNNING && !weft_queue_is_destroyed(stopwatch->queue))
        set_stopwatch(stopwatch->queue, NULL);
    weft_timer_destroy(&stopwatch->kernels);
    weft_event_destroy(stopwatch->start);
    weft_event_destroy(stopwatch->stop);
    weft_queue_release(stopwatch->queue);
    pthread_mutex_destroy(&stopwatch->launch_lock);
    weft_heap_free(stopwatch);
}

static weft_status check_queue(const weft_stopwatch *stopwatch) {
    WEFT_TRY(weft_device_check_usable(stopwatch->device));
    if (weft_queue_is_destroyed(stopwatch->queue))
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch's queue '%s' was destroyed",
                         stopwatch->queue->label);
    return weft_queue_refuse_recording(stopwatch->queue, "a stopwatch");
}

weft_status weft_stopwatch_start(weft_stopwatch *stopwatch) {
    WEFT_REQUIRE(stopwatch);
    WEFT_TRY(check_queue(stopwatch));
    if (stopwatch->queue->stopwatch)
        return weft_fail(WEFT_ERROR_STATE, "a stopwatch is already running on '%s'", stopwatch->queue->label);
    WEFT_TRY(weft_event_record_now(stopwatch->queue, stopwatch->start));
    weft_timer_reset(&stopwatch->kernels);
    stopwatch->reading = (weft_stopwatch_reading){0};
    stopwatch->phase = RUNNING;
    set_stopwatch(stopwatch->queue, stopwatch);
    return WEFT_OK;
}

weft_status weft_stopwatch_stop(weft_stopwatch *stopwatch) {
    WEFT_REQUIRE(stopwatch);
    WEFT_TRY(check_queue(stopwatch));
    if (stopwatch->phase != RUNNING)
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch on '%s' is not running", stopwatch->queue->label);
    WEFT_TRY(weft_event_record_now(stopwatch->queue, stopwatch->stop));
    stopwatch->phase = STOPPED;
    set_stopwatch(stopwatch->queue, NULL);
    return WEFT_OK;
}

weft_status weft_stopwatch_read(weft_stopwatch *stopwatch, weft_stopwatch_reading *reading) {
    WEFT_REQUIRE(stopwatch);
    WEFT_REQUIRE(reading);
    if (stopwatch->phase != STOPPED)
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch on '%s' %s", stopwatch->queue->label,
                         stopwatch->phase == RUNNING ? "is still running: stop it first"
                                                     : "was never started");
    WEFT_TRY(weft_event_wait(stopwatch->stop));
    WEFT_TRY(add_finished_laps(stopwatch));
    WEFT_TRY(weft_event_elapsed(stopwatch->start, stopwatch->stop, &stopwatch->reading.span_seconds));
    *reading = stopwatch->reading;
    return WEFT_OK;
}
