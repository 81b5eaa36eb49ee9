/* Learning how far a queue has come, for whoever holds a mark. */
#include "core/event.h"
#include "core/submit.h"
#include "core/unordered.h"

void weft_queue_note_passed(weft_queue *queue, uint64_t mark) {
    uint64_t passed = atomic_load_explicit(&queue->passed, memory_order_relaxed);
    while (passed < mark && !atomic_compare_exchange_weak(&queue->passed, &passed, mark)) {
    }
}

weft_status weft_queue_query(weft_queue *queue, bool *is_idle) {
    uint64_t mark = weft_queue_mark(queue);
    WEFT_TRY(queue->device->backend->queue_query(queue, is_idle));
    if (*is_idle && queue->unordered)
        WEFT_TRY(weft_unordered_query(queue->unordered, is_idle));
    if (*is_idle)
        weft_queue_note_passed(queue, mark);
    return WEFT_OK;
}

/* A queue that is never idle is followed with a probe, which is recorded anew each time it has been reached.
 */
static weft_status ask_device(weft_queue *queue, uint64_t mark) {
    bool is_idle = false, is_reached = false;
    WEFT_TRY(weft_queue_query(queue, &is_idle));
    if (is_idle)
        return WEFT_OK;
    weft_signal *signal = weft_event_hold(queue->probe);
    weft_status status = weft_signal_query(signal, &is_reached);
    weft_signal_release(signal);
    if (!is_reached || weft_queue_has_passed(queue, mark))
        return status;
    return weft_event_record_now(queue, queue->probe);
}

bool weft_queue_poll(weft_queue *queue, uint64_t mark) {
    if (!weft_queue_has_passed(queue, mark) && pthread_mutex_trylock(&queue->probe_lock) == 0) {
        /* A failure shows at the queue's next wait; here it only means "not yet". */
        if (!queue->is_destroyed && !queue->device->is_lost)
            ask_device(queue, mark);
        pthread_mutex_unlock(&queue->probe_lock);
    }
    return weft_queue_has_passed(queue, mark);
}

static weft_status hold_probe(weft_queue *queue, uint64_t mark, weft_signal **signal) {
    WEFT_TRY(weft_device_check_usable(queue->device));
    *signal = weft_event_hold(queue->probe);
    if ((*signal)->mark >= mark)
        return WEFT_OK;
    weft_signal_release(*signal);
    *signal = NULL;
    WEFT_TRY(weft_event_record_now(queue, queue->probe));
    *signal = weft_event_hold(queue->probe);
    return WEFT_OK;
}

weft_status weft_queue_signal_mark(weft_queue *queue, uint64_t mark, weft_signal **signal) {
    *signal = NULL;
    if (weft_queue_has_passed(queue, mark))
        return WEFT_OK;
    pthread_mutex_lock(&queue->probe_lock);
    weft_status status = queue->is_destroyed ? WEFT_OK : hold_probe(queue, mark, signal);
    if (*signal)
        weft_device_retain(queue->device);
    pthread_mutex_unlock(&queue->probe_lock);
    return status;
}

static weft_status wait_for_probe(weft_queue *queue, uint64_t mark) {
    weft_signal *signal = NULL;
    WEFT_TRY(weft_queue_signal_mark(queue, mark, &signal));
    if (!signal)
        return WEFT_OK;
    weft_status status = weft_check_may_block();
    if (status == WEFT_OK)
        status = weft_signal_wait(signal);
    weft_signal_release(signal);
    weft_device_close(queue->device);
    return status;
}

weft_status weft_queue_wait_for_mark(weft_queue *queue, uint64_t mark) {
    weft_status status = wait_for_probe(queue, mark);
    if (status == WEFT_OK || status == WEFT_ERROR_STATE)
        return status;
    /* Callers go on to reuse memory. A probe can fail for the lack of it; waiting for everything cannot. */
    pthread_mutex_lock(&queue->probe_lock);
    status = queue->is_destroyed ? WEFT_OK : weft_queue_drain(queue);
    pthread_mutex_unlock(&queue->probe_lock);
    return status;
}
