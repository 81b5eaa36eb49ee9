#include "core/signal.h"

#include "core/backend.h"
#include "core/heap.h"
#include "core/thread.h"

weft_status weft_signal_create(weft_device *device, weft_wait_mode mode, bool is_timed,
                               weft_signal **created) {
    weft_signal *signal = weft_heap_allocate_lines(sizeof *signal);
    if (!signal)
        return WEFT_ERROR_MEMORY;
    signal->device = device;
    signal->wait_mode = mode;
    signal->is_timed = is_timed;
    signal->next = signal;
    weft_status status = device->backend->signal_create ? device->backend->signal_create(signal) : WEFT_OK;
    if (status != WEFT_OK) {
        weft_heap_free(signal);
        return status;
    }
    *created = signal;
    return WEFT_OK;
}

void weft_signal_destroy(weft_signal *signal) {
    weft_device *device = signal->device;
    if (weft_signal_is_retained(signal)) {
        pthread_mutex_lock(&device->cleanup_lock);
        STAILQ_INSERT_TAIL(&device->orphans, signal, orphan_link);
        pthread_mutex_unlock(&device->cleanup_lock);
        return;
    }
    if (device->backend->signal_destroy)
        device->backend->signal_destroy(signal);
    weft_queue_release(signal->queue);
    weft_heap_free(signal);
}

void weft_device_free_orphans(weft_device *device, size_t most) {
    STAILQ_HEAD(, weft_signal) taken = STAILQ_HEAD_INITIALIZER(taken);
    pthread_mutex_lock(&device->cleanup_lock);
    for (; most > 0 && !STAILQ_EMPTY(&device->orphans); most--) {
        weft_signal *oldest = STAILQ_FIRST(&device->orphans);
        STAILQ_REMOVE_HEAD(&device->orphans, orphan_link);
        STAILQ_INSERT_TAIL(&taken, oldest, orphan_link);
    }
    pthread_mutex_unlock(&device->cleanup_lock);
    for (weft_signal *signal = STAILQ_FIRST(&taken), *next = NULL; signal; signal = next) {
        next = STAILQ_NEXT(signal, orphan_link);
        weft_signal_destroy(signal);
    }
}

weft_status weft_signal_query(weft_signal *signal, bool *is_complete) {
    *is_complete = !signal->queue;
    if (*is_complete)
        return WEFT_OK;
    WEFT_TRY(signal->device->backend->signal_query(signal, is_complete));
    if (*is_complete)
        weft_queue_note_passed(signal->queue, signal->position);
    return WEFT_OK;
}

weft_status weft_signal_poll_for(weft_signal *signal, uint64_t nanoseconds, bool *is_complete) {
    for (uint64_t start = weft_nanoseconds();;) {
        uint64_t waited = weft_nanoseconds() - start;
        WEFT_TRY(weft_signal_query(signal, is_complete));
        if (*is_complete || waited >= nanoseconds)
            return WEFT_OK;
        weft_pause_between_polls(signal->wait_mode, waited, nanoseconds - waited);
    }
}

weft_status weft_signal_wait(weft_signal *signal) {
    bool is_complete = false;
    if (!signal->queue || !signal->device->backend->signal_wait)
        return weft_signal_poll_for(signal, WEFT_FOREVER, &is_complete);
    WEFT_TRY(signal->device->backend->signal_wait(signal));
    weft_queue_note_passed(signal->queue, signal->position);
    return WEFT_OK;
}

weft_status weft_signal_elapsed(weft_signal *start, weft_signal *stop, double *seconds) {
    if (start->device->backend->signal_elapsed)
        return start->device->backend->signal_elapsed(start, stop, seconds);
    *seconds = (double)(int64_t)(stop->nanoseconds - start->nanoseconds) * 1e-9;
    return WEFT_OK;
}
