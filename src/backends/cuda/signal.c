/*
 * A signal is a CUDA event. That is made when it is first needed: each of Weft's events has two signals, and
 * one that is recorded only once never uses the other.
 */
#include "backends/cuda/state.h"

CUresult weft_cuda_find_event(weft_signal *signal, CUevent *event) {
    void *known = __atomic_load_n(&signal->state, __ATOMIC_ACQUIRE);
    *event = known;
    if (known)
        return CUDA_SUCCESS;
    const unsigned flags = (signal->is_timed ? 0U : CU_EVENT_DISABLE_TIMING) |
                           (signal->wait_mode == WEFT_WAIT_SLEEP ? CU_EVENT_BLOCKING_SYNC : 0U);
    const CUresult result = weft_cuda.cuEventCreate(event, flags);
    /* The graphs of two threads may both wait for a signal that was never recorded. */
    if (result == CUDA_SUCCESS && !__atomic_compare_exchange_n(&signal->state, &known, *event, false,
                                                               __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        weft_cuda.cuEventDestroy(*event);
        *event = known;
    }
    return result;
}

void weft_cuda_signal_destroy(weft_signal *signal) {
    if (!signal->state)
        return;
    const weft_cuda_scope scope = weft_cuda_enter(signal->device);
    weft_cuda.cuEventDestroy(signal->state);
    weft_cuda_leave(scope);
}

weft_status weft_cuda_signal_record(weft_queue *queue, weft_signal *signal) {
    WEFT_TRY(weft_cuda_admit_command(queue));
    const weft_cuda_scope scope = weft_cuda_enter(queue->device);
    CUevent event = NULL;
    CUresult result = weft_cuda_find_event(signal, &event);
    if (result == CUDA_SUCCESS)
        result = weft_cuda.cuEventRecord(event, weft_cuda_stream_of(queue));
    return weft_cuda_finish(scope, result, "recording an event");
}

weft_status weft_cuda_signal_query(weft_signal *signal, bool *is_complete) {
    const weft_cuda_scope scope = weft_cuda_enter(signal->device);
    const CUresult result = weft_cuda.cuEventQuery(signal->state);
    *is_complete = result != CUDA_ERROR_NOT_READY;
    return weft_cuda_finish(scope, *is_complete ? result : CUDA_SUCCESS, "querying an event");
}

weft_status weft_cuda_signal_wait(weft_signal *signal) {
    const weft_cuda_scope scope = weft_cuda_enter(signal->device);
    return weft_cuda_finish(scope, weft_cuda.cuEventSynchronize(signal->state), "waiting for an event");
}

weft_status weft_cuda_signal_elapsed(weft_signal *start, weft_signal *stop, double *seconds) {
    float milliseconds = 0;
    const weft_cuda_scope scope = weft_cuda_enter(start->device);
    WEFT_TRY(weft_cuda_finish(scope, weft_cuda.cuEventElapsedTime(&milliseconds, start->state, stop->state),
                              "reading a timer"));
    *seconds = milliseconds / 1e3;
    return WEFT_OK;
}

weft_status weft_cuda_wait_signal(weft_queue *queue, weft_signal *signal) {
    WEFT_TRY(weft_cuda_admit_command(queue));
    const weft_cuda_scope scope = weft_cuda_enter(queue->device);
    return weft_cuda_finish(scope, weft_cuda.cuStreamWaitEvent(weft_cuda_stream_of(queue), signal->state, 0),
                            "making a queue wait for an event");
}

/* A wait on the host counts as host work, which keeps copies behind the other device's. */
weft_status weft_cuda_wait_foreign_signal(weft_queue *queue, weft_signal *signal) {
    if (signal->device->backend == queue->device->backend &&
        weft_cuda_device_of(signal->device)->host_work == 0)
        return weft_cuda_wait_signal(queue, signal);
    return weft_queue_wait_on_host(queue, signal);
}
