/* Learning how far a queue has come, for whoever holds a position. */
#include "core/event.h"
#include "core/submit.h"
#include "core/unordered.h"

void weft_queue_note_passed(weft_queue *queue, uint64_t position) {
    uint64_t passed = atomic_load_explicit(&queue->passed, memory_order_relaxed);
    while (passed < position && !atomic_compare_exchange_weak(&queue->passed, &passed, position)) {
    }
}

weft_status weft_queue_query(weft_queue *queue, bool *is_idle) {
    uint64_t position = weft_queue_position(queue);
    WEFT_TRY(queue->device->backend->queue_query(queue, is_idle));
    if (*is_idle && queue->unordered)
        WEFT_TRY(weft_unordered_query(queue->unordered, is_idle));
    if (*is_idle)
        weft_queue_note_passed(queue, position);
    return WEFT_OK;
}

/* A queue that is never idle is followed with a probe, which is recorded anew each time it has been reached.
 */
static weft_status ask_device(weft_queue *queue, uint64_t position) {
    bool is_idle = false, is_reached = false;
    WEFT_TRY(weft_queue_query(queue, &is_idle));
    if (is_idle)
        return WEFT_OK;
    weft_signal *signal = weft_event_retain_signal(queue->probe);
    weft_status status = weft_signal_query(signal, &is_reached);
    weft_signal_release(signal);
    if (!is_reached || weft_queue_has_passed(queue, position))
        return status;
    return weft_event_record_now(queue, queue->probe);
}

bool weft_queue_poll(weft_queue *queue, uint64_t position) {
    if (!weft_queue_has_passed(queue, position) && pthread_mutex_trylock(&queue->probe_lock) == 0) {
        /* A failure shows at the queue's next wait; here it only means "not yet". */
        if (!queue->is_destroyed && !queue->device->is_lost)
            ask_device(queue, position);
        pthread_mutex_unlock(&queue->probe_lock);
    }
    return weft_queue_has_passed(queue, position);
}

static weft_status hold_probe(weft_queue *queue, uint64_t position, weft_signal **signal) {
    WEFT_TRY(weft_device_check_usable(queue->device));
    *signal = weft_event_retain_signal(queue->probe);
    if ((*signal)->position >= position)
        return WEFT_OK;
    weft_signal_release(*signal);
    *signal = NULL;
    WEFT_TRY(weft_event_record_now(queue, queue->probe));
    *signal = weft_event_retain_signal(queue->probe);
    return WEFT_OK;
}

weft_status weft_queue_signal_position(weft_queue *queue, uint64_t position, weft_signal **signal) {
    *signal = NULL;
    if (weft_queue_has_passed(queue, position))
        return WEFT_OK;
    pthread_mutex_lock(&queue->probe_lock);
    weft_status status = queue->is_destroyed ? WEFT_OK : hold_probe(queue, position, signal);
    if (*signal)
        weft_device_retain(queue->device);
    pthread_mutex_unlock(&queue->probe_lock);
    return status;
}

static weft_status wait_for_probe(weft_queue *queue, uint64_t position) {
    weft_signal *signal = NULL;
    WEFT_TRY(weft_queue_signal_position(queue, position, &signal));
    if (!signal)
        return WEFT_OK;
    weft_status status = weft_check_may_block();
    if (status == WEFT_OK)
        status = weft_signal_wait(signal);
    weft_signal_release(signal);
    weft_device_release(queue->device);
    return status;
}

weft_status weft_queue_wait_for_position(weft_queue *queue, uint64_t position) {
    weft_status status = wait_for_probe(queue, position);
    if (status == WEFT_OK || status == WEFT_ERROR_STATE)
        return status;
    /* Callers go on to reuse memory. A probe can fail for the lack of it; waiting for everything cannot. */
    pthread_mutex_lock(&queue->probe_lock);
    status = queue->is_destroyed ? WEFT_OK : weft_queue_drain(queue);
    pthread_mutex_unlock(&queue->probe_lock);
    return status;
}
