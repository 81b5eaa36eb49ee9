#include "core/stopwatch.h"

#include "core/event.h"
#include "core/heap.h"
#include "core/submit.h"
#include "core/unordered.h"

/* The two records around a kernel. */
typedef struct lap {
    struct lap *next;
    weft_event *start, *stop;
} lap;

typedef enum phase { NEVER_STARTED, RUNNING, STOPPED } phase;

/* Asking about every lap would cost a driver call a launch. */
enum { LAPS_BEFORE_COLLECTING = 32 };

struct weft_stopwatch {
    weft_device *device;
    weft_queue *queue;
    pthread_mutex_t lock;
    phase phase;
    lap *span, *spare;
    lap *oldest, **end; /* the laps whose times have not been added up yet */
    size_t pending_count;
    weft_stopwatch_reading reading;
};

static void destroy_laps(lap *list) {
    for (lap *next = NULL; list; list = next) {
        next = list->next;
        weft_event_destroy(list->start);
        weft_event_destroy(list->stop);
        weft_heap_free(list);
    }
}

static weft_status create_lap(weft_device *device, lap **created) {
    lap *fresh = weft_heap_allocate(sizeof *fresh);
    if (!fresh)
        return WEFT_ERROR_MEMORY;
    weft_event_options options = {.size = sizeof options, .label = "stopwatch", .timed = true};
    weft_status status = weft_event_create(device, &options, &fresh->start);
    if (status == WEFT_OK)
        status = weft_event_create(device, &options, &fresh->stop);
    if (status == WEFT_OK)
        *created = fresh;
    else
        destroy_laps(fresh);
    return status;
}

static void recycle_oldest(weft_stopwatch *stopwatch) {
    lap *oldest = stopwatch->oldest;
    stopwatch->oldest = oldest->next;
    if (--stopwatch->pending_count == 0)
        stopwatch->end = &stopwatch->oldest;
    oldest->next = stopwatch->spare;
    stopwatch->spare = oldest;
}

static weft_status collect_finished_laps(weft_stopwatch *stopwatch) {
    while (stopwatch->oldest) {
        bool is_complete = false;
        double seconds = 0;
        WEFT_TRY(weft_event_is_complete(stopwatch->oldest->stop, &is_complete));
        if (!is_complete)
            break;
        WEFT_TRY(weft_event_elapsed(stopwatch->oldest->start, stopwatch->oldest->stop, &seconds));
        stopwatch->reading.kernel_seconds += seconds;
        stopwatch->reading.kernel_count++;
        recycle_oldest(stopwatch);
    }
    return WEFT_OK;
}

static weft_status launch_in_lap(weft_stopwatch *stopwatch, weft_queue *queue,
                                 const weft_launch_command *launch) {
    if (!stopwatch->spare && stopwatch->pending_count >= LAPS_BEFORE_COLLECTING)
        WEFT_TRY(collect_finished_laps(stopwatch));
    if (!stopwatch->spare)
        WEFT_TRY(create_lap(stopwatch->device, &stopwatch->spare));
    lap *taken = stopwatch->spare;
    WEFT_TRY(weft_event_record_now(queue, taken->start));
    WEFT_TRY(queue->device->backend->launch(queue, launch));
    weft_queue_count_command(queue);
    WEFT_TRY(weft_event_record_now(queue, taken->stop));
    stopwatch->spare = taken->next;
    taken->next = NULL;
    *stopwatch->end = taken;
    stopwatch->end = &taken->next;
    stopwatch->pending_count++;
    return WEFT_OK;
}

weft_status weft_stopwatch_launch(weft_queue *queue, const weft_launch_command *launch) {
    weft_stopwatch *stopwatch = queue->stopwatch;
    pthread_mutex_lock(&stopwatch->lock);
    weft_status status = launch_in_lap(stopwatch, queue, launch);
    pthread_mutex_unlock(&stopwatch->lock);
    return status;
}

weft_status weft_stopwatch_create(weft_queue *queue, weft_stopwatch **stopwatch) {
    WEFT_REQUIRE(stopwatch);
    *stopwatch = NULL;
    WEFT_REQUIRE(queue);
    weft_stopwatch *created = weft_heap_allocate(sizeof *created);
    if (!created)
        return WEFT_ERROR_MEMORY;
    weft_status status = create_lap(queue->device, &created->span);
    if (status != WEFT_OK) {
        weft_heap_free(created);
        return status;
    }
    created->device = queue->device;
    created->queue = queue;
    created->end = &created->oldest;
    pthread_mutex_init(&created->lock, NULL);
    weft_queue_retain(queue);
    *stopwatch = created;
    return WEFT_OK;
}

void weft_stopwatch_destroy(weft_stopwatch *stopwatch) {
    if (!stopwatch)
        return;
    if (stopwatch->phase == RUNNING && !stopwatch->queue->is_destroyed)
        weft_queue_set_stopwatch(stopwatch->queue, NULL);
    destroy_laps(stopwatch->oldest);
    destroy_laps(stopwatch->spare);
    destroy_laps(stopwatch->span);
    weft_queue_release(stopwatch->queue);
    pthread_mutex_destroy(&stopwatch->lock);
    weft_heap_free(stopwatch);
}

static weft_status check_queue(const weft_stopwatch *stopwatch) {
    WEFT_TRY(weft_device_check_usable(stopwatch->device));
    if (stopwatch->queue->is_destroyed)
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch's queue '%s' was destroyed",
                         stopwatch->queue->label);
    return weft_queue_refuse_recording(stopwatch->queue, "a stopwatch");
}

weft_status weft_stopwatch_start(weft_stopwatch *stopwatch) {
    WEFT_REQUIRE(stopwatch);
    WEFT_TRY(check_queue(stopwatch));
    if (stopwatch->queue->stopwatch)
        return weft_fail(WEFT_ERROR_STATE, "a stopwatch is already running on '%s'", stopwatch->queue->label);
    WEFT_TRY(weft_event_record_now(stopwatch->queue, stopwatch->span->start));
    while (stopwatch->oldest)
        recycle_oldest(stopwatch);
    stopwatch->reading = (weft_stopwatch_reading){0};
    stopwatch->phase = RUNNING;
    weft_queue_set_stopwatch(stopwatch->queue, stopwatch);
    return WEFT_OK;
}

weft_status weft_stopwatch_stop(weft_stopwatch *stopwatch) {
    WEFT_REQUIRE(stopwatch);
    WEFT_TRY(check_queue(stopwatch));
    if (stopwatch->phase != RUNNING)
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch on '%s' is not running", stopwatch->queue->label);
    WEFT_TRY(weft_event_record_now(stopwatch->queue, stopwatch->span->stop));
    stopwatch->phase = STOPPED;
    weft_queue_set_stopwatch(stopwatch->queue, NULL);
    return WEFT_OK;
}

weft_status weft_stopwatch_read(weft_stopwatch *stopwatch, weft_stopwatch_reading *reading) {
    WEFT_REQUIRE(stopwatch);
    WEFT_REQUIRE(reading);
    if (stopwatch->phase != STOPPED)
        return weft_fail(WEFT_ERROR_STATE, "the stopwatch on '%s' %s", stopwatch->queue->label,
                         stopwatch->phase == RUNNING ? "is still running: stop it first"
                                                     : "was never started");
    WEFT_TRY(weft_event_wait(stopwatch->span->stop));
    WEFT_TRY(collect_finished_laps(stopwatch));
    WEFT_TRY(
        weft_event_elapsed(stopwatch->span->start, stopwatch->span->stop, &stopwatch->reading.span_seconds));
    *reading = stopwatch->reading;
    return WEFT_OK;
}
