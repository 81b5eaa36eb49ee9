/* A signal is a CUDA event. */
#include "backends/cuda/state.h"

weft_status weft_cuda_signal_create(weft_signal *signal) {
    const unsigned flags = (signal->is_timed ? 0U : CU_EVENT_DISABLE_TIMING) |
                           (signal->wait_mode == WEFT_WAIT_SLEEP ? CU_EVENT_BLOCKING_SYNC : 0U);
    CUevent event = NULL;
    const weft_cuda_scope scope = weft_cuda_enter(signal->device);
    WEFT_TRY(weft_cuda_finish(scope, weft_cuda.cuEventCreate(&event, flags), "making an event"));
    signal->state = event;
    return WEFT_OK;
}

void weft_cuda_signal_destroy(weft_signal *signal) {
    const weft_cuda_scope scope = weft_cuda_enter(signal->device);
    weft_cuda.cuEventDestroy(signal->state);
    weft_cuda_leave(scope);
}

weft_status weft_cuda_signal_record(weft_queue *queue, weft_signal *signal) {
    WEFT_TRY(weft_cuda_admit_command(queue));
    const weft_cuda_scope scope = weft_cuda_enter(queue->device);
    return weft_cuda_finish(scope, weft_cuda.cuEventRecord(signal->state, weft_cuda_stream_of(queue)),
                            "recording an event");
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
