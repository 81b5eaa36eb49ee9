#include "core/timer.h"

#include "core/event.h"
#include "core/heap.h"
#include "core/unordered.h"

enum { LAPS_BEFORE_COLLECTING = 64 };

void weft_timer_init(weft_timer *timer, weft_device *device, size_t lap_bytes) {
    *timer = (weft_timer){.device = device, .lap_bytes = lap_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&timer->pending);
    STAILQ_INIT(&timer->spare);
}

static void destroy_lap(weft_lap *lap) {
    weft_event_destroy(lap->start);
    weft_event_destroy(lap->stop);
    weft_heap_free(lap);
}

static weft_status create_lap(const weft_timer *timer, weft_lap **created) {
    weft_lap *lap = weft_heap_allocate(timer->lap_bytes);
    if (!lap)
        return WEFT_ERROR_MEMORY;
    weft_event_options options = {.size = sizeof options, .label = "timer", .timed = true};
    weft_status status = weft_event_create(timer->device, &options, &lap->start);
    if (status == WEFT_OK)
        status = weft_event_create(timer->device, &options, &lap->stop);
    if (status == WEFT_OK)
        *created = lap;
    else
        destroy_lap(lap);
    return status;
}

static weft_lap *take_spare(weft_timer *timer) {
    pthread_mutex_lock(&timer->lock);
    weft_lap *lap = STAILQ_FIRST(&timer->spare);
    if (lap)
        STAILQ_REMOVE_HEAD(&timer->spare, link);
    pthread_mutex_unlock(&timer->lock);
    return lap;
}

void weft_timer_destroy(weft_timer *timer) {
    weft_timer_reset(timer);
    for (weft_lap *lap = take_spare(timer); lap; lap = take_spare(timer))
        destroy_lap(lap);
    pthread_mutex_destroy(&timer->lock);
}

bool weft_timer_should_collect(const weft_timer *timer) {
    return atomic_load_explicit(&timer->pending_count, memory_order_relaxed) >= LAPS_BEFORE_COLLECTING;
}

void weft_timer_recycle(weft_timer *timer, weft_lap *lap) {
    if (!lap)
        return;
    pthread_mutex_lock(&timer->lock);
    STAILQ_INSERT_HEAD(&timer->spare, lap, link);
    pthread_mutex_unlock(&timer->lock);
}

weft_status weft_timer_start(weft_timer *timer, weft_queue *queue, weft_lap **lap) {
    weft_lap *taken = take_spare(timer);
    if (!taken)
        WEFT_TRY(create_lap(timer, &taken));
    const weft_status status = weft_event_record_now(queue, taken->start);
    if (status == WEFT_OK)
        *lap = taken;
    else
        weft_timer_recycle(timer, taken);
    return status;
}

weft_status weft_timer_stop(weft_timer *timer, weft_queue *queue, weft_lap *lap) {
    const weft_status status = weft_event_record_now(queue, lap->stop);
    if (status != WEFT_OK) {
        weft_timer_recycle(timer, lap);
        return status;
    }
    pthread_mutex_lock(&timer->lock);
    STAILQ_INSERT_TAIL(&timer->pending, lap, link);
    timer->pending_count++;
    pthread_mutex_unlock(&timer->lock);
    return WEFT_OK;
}

/* Nobody records the events of a pending lap, so their current signals can be read without retaining them. */
weft_status weft_timer_take_finished(weft_timer *timer, weft_lap **lap, double *seconds) {
    *lap = NULL;
    pthread_mutex_lock(&timer->lock);
    weft_lap *oldest = STAILQ_FIRST(&timer->pending);
    pthread_mutex_unlock(&timer->lock);
    bool is_complete = false;
    if (oldest)
        WEFT_TRY(weft_signal_query(oldest->stop->current, &is_complete));
    if (!is_complete)
        return WEFT_OK;
    WEFT_TRY(weft_signal_elapsed(oldest->start->current, oldest->stop->current, seconds));
    pthread_mutex_lock(&timer->lock);
    STAILQ_REMOVE_HEAD(&timer->pending, link);
    timer->pending_count--;
    pthread_mutex_unlock(&timer->lock);
    *lap = oldest;
    return WEFT_OK;
}

void weft_timer_reset(weft_timer *timer) {
    pthread_mutex_lock(&timer->lock);
    STAILQ_CONCAT(&timer->spare, &timer->pending);
    timer->pending_count = 0;
    pthread_mutex_unlock(&timer->lock);
}
