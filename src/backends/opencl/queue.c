/* A queue is an in-order command queue. */
#include "backends/opencl/state.h"

#include "core/thread.h"

enum { COMMANDS_PER_CHECKPOINT = 1024, MARKER_PATIENCE_NANOSECONDS = 1000000 };

weft_status weft_opencl_queue_create(weft_queue *queue) {
    const weft_opencl_device *device = weft_opencl_device_of(queue->device);
    weft_opencl_queue *state = weft_heap_allocate_lines(sizeof *state);
    if (!state)
        return WEFT_ERROR_MEMORY;
    /* A timed event may be recorded on any queue. */
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_int result = CL_SUCCESS;
    state->handle = weft_opencl.clCreateCommandQueueWithProperties(device->context, device->hardware->handle,
                                                                   properties, &result);
    if (result != CL_SUCCESS) {
        weft_heap_free(state);
        return weft_opencl_check(queue->device, result, "making a queue");
    }
    weft_host_runner_init(&state->runner, queue, &weft_opencl_host_gate);
    pthread_mutex_init(&state->lock, NULL);
    queue->state = state;
    return WEFT_OK;
}

static void release_event(cl_event event) {
    if (event)
        weft_opencl.clReleaseEvent(event);
}

void weft_opencl_queue_destroy(weft_queue *queue) {
    weft_opencl_queue *state = weft_opencl_queue_of(queue);
    weft_host_runner_finish(&state->runner);
    release_event(state->last);
    release_event(state->checkpoints[0]);
    release_event(state->checkpoints[1]);
    weft_opencl.clReleaseCommandQueue(state->handle);
    weft_heap_free(state);
}

cl_command_queue weft_opencl_begin_command(weft_queue *queue) {
    weft_opencl_queue *state = weft_opencl_queue_of(queue);
    pthread_mutex_lock(&state->lock);
    return state->handle;
}

/* Makes `event` the latest, and returns an old one to wait for if that is due. */
static cl_event note_command(weft_opencl_queue *state, cl_event event) {
    release_event(state->last);
    state->last = event;
    if (++state->command_count % COMMANDS_PER_CHECKPOINT != 0)
        return NULL;
    cl_event due = state->checkpoints[0];
    state->checkpoints[0] = state->checkpoints[1];
    state->checkpoints[1] = event;
    weft_opencl.clRetainEvent(event);
    return due;
}

weft_status weft_opencl_end_command(weft_queue *queue, cl_int result, cl_event event, const char *action) {
    weft_opencl_queue *state = weft_opencl_queue_of(queue);
    cl_event due = result == CL_SUCCESS ? note_command(state, event) : NULL;
    pthread_mutex_unlock(&state->lock);
    /* The command is queued by now, so a failure of these two belongs to the device, and the next wait
     * reports it. */
    (void)weft_opencl_check_work(queue->device, weft_opencl.clFlush(state->handle));
    if (due)
        (void)weft_opencl_check_work(queue->device, weft_opencl.clWaitForEvents(1, &due));
    release_event(due);
    return weft_opencl_check(queue->device, result, action);
}

weft_status weft_opencl_query_event(weft_device *device, cl_event event, bool *is_complete) {
    cl_int progress = CL_QUEUED;
    const cl_int result = weft_opencl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                     sizeof progress, &progress, NULL);
    *is_complete = progress <= CL_COMPLETE;
    return weft_opencl_check_work(device, result == CL_SUCCESS ? progress : result);
}

/* An event after everything on the queue, to be released; NULL if nothing was ever queued. */
static weft_status hold_end(weft_queue *queue, cl_event *end) {
    weft_opencl_queue *state = weft_opencl_queue_of(queue);
    if (queue->is_exposed) {
        const cl_int result = weft_opencl.clEnqueueMarkerWithWaitList(state->handle, 0, NULL, end);
        weft_opencl.clFlush(state->handle);
        return weft_opencl_check(queue->device, result, "marking a queue");
    }
    pthread_mutex_lock(&state->lock);
    *end = state->last;
    if (*end)
        weft_opencl.clRetainEvent(*end);
    pthread_mutex_unlock(&state->lock);
    return WEFT_OK;
}

/* Not clFinish, which on some drivers also waits for what other threads queue meanwhile. */
weft_status weft_opencl_queue_wait(weft_queue *queue) {
    cl_event end = NULL;
    WEFT_TRY(hold_end(queue, &end));
    const cl_int result = end ? weft_opencl.clWaitForEvents(1, &end) : CL_SUCCESS;
    release_event(end);
    return weft_opencl_check_work(queue->device, result);
}

weft_status weft_opencl_queue_query(weft_queue *queue, bool *is_idle) {
    cl_event end = NULL;
    WEFT_TRY(hold_end(queue, &end));
    *is_idle = true;
    if (!end)
        return WEFT_OK;
    /* A fresh marker takes a moment even on an idle queue. */
    const uint64_t deadline = queue->is_exposed ? weft_nanoseconds() + MARKER_PATIENCE_NANOSECONDS : 0;
    weft_status status = weft_opencl_query_event(queue->device, end, is_idle);
    while (status == WEFT_OK && !*is_idle && weft_nanoseconds() < deadline)
        status = weft_opencl_query_event(queue->device, end, is_idle);
    release_event(end);
    return status;
}
