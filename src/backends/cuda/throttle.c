/*
 * Keeps a stream from filling up. When one is full, the driver makes the next call wait while it holds a
 * lock, and other threads' queries and launches then wait for that stream too. So Weft waits first, for an
 * event.
 *
 * Every so many commands it records an event of a small ring, after waiting for that event's last record.
 * `lock` is held during that wait, and only calls that add to this stream take it.
 */
#include "backends/cuda/state.h"

static CUresult wait_and_record(weft_cuda_throttle *throttle, CUstream stream) {
    CUevent *event = &throttle->events[throttle->oldest], made = NULL;
    CUresult result = *event ? weft_cuda.cuEventSynchronize(*event)
                             : weft_cuda.cuEventCreate(&made, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS && made)
        *event = made;
    if (result == CUDA_SUCCESS)
        result = weft_cuda.cuEventRecord(*event, stream);
    if (result == CUDA_SUCCESS) {
        throttle->oldest = (throttle->oldest + 1) % WEFT_CUDA_THROTTLE_EVENTS;
        atomic_store(&throttle->credit, WEFT_CUDA_THROTTLE_INTERVAL);
    }
    return result;
}

weft_status weft_cuda_renew_credit(weft_queue *queue) {
    weft_cuda_throttle *throttle = &weft_cuda_queue_of(queue)->throttle;
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&throttle->lock);
    const weft_cuda_scope scope = weft_cuda_enter(queue->device);
    while (result == CUDA_SUCCESS && atomic_fetch_sub(&throttle->credit, 1) <= 0)
        result = wait_and_record(throttle, weft_cuda_stream_of(queue));
    pthread_mutex_unlock(&throttle->lock);
    return weft_cuda_finish(scope, result, "waiting for a full queue");
}

void weft_cuda_throttle_init(weft_cuda_throttle *throttle) {
    *throttle =
        (weft_cuda_throttle){.credit = WEFT_CUDA_THROTTLE_INTERVAL, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void weft_cuda_throttle_destroy(weft_cuda_throttle *throttle) {
    for (size_t i = 0; i < WEFT_CUDA_THROTTLE_EVENTS && throttle->events[i]; i++)
        weft_cuda.cuEventDestroy(throttle->events[i]);
    pthread_mutex_destroy(&throttle->lock);
}
