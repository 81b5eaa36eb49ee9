/**
 * Sharing a GPU with CUDA or OpenCL code. Handles are passed as `void *`, so this needs no vendor's header.
 *
 * "cuda" works in the primary context, as the CUDA runtime does, so its launches and copies take pointers
 * from cudaMalloc, PyTorch or CuPy as they are. No call changes the calling thread's current context.
 */
#ifndef WEFT_NATIVE_H
#define WEFT_NATIVE_H

#include "event.h"

/**
 * Makes an in-order queue whose commands go straight to `stream`, a cudaStream_t or CUstream of `device`;
 * NULL is the legacy default stream. The stream stays the caller's, keeps its priority, and must outlive the
 * queue. Destroying the queue waits for the stream. Do not use the queue while the stream is being captured.
 */
WEFT_API weft_status weft_queue_wrap_cuda_stream(weft_device *device, void *stream,
                                                 const weft_queue_options *options, weft_queue **queue);

/** The device's CUcontext or cl_context, borrowed. Other devices have none: WEFT_ERROR_UNAVAILABLE. */
WEFT_API weft_status weft_device_native_handle(weft_device *device, void **handle);

/**
 * The queue's cudaStream_t or cl_command_queue, borrowed. Work put on it is in the queue's order, for waits,
 * events and pools alike. Refused for a queue that is unordered or is recording a graph.
 */
WEFT_API weft_status weft_queue_native_handle(weft_queue *queue, void **handle);

/**
 * The cudaEvent_t or cl_event of the event's current record, to wait for or query but not to record. It is
 * valid until the event is recorded again or destroyed. An event that was never recorded has none:
 * WEFT_ERROR_STATE.
 */
WEFT_API weft_status weft_event_native_handle(weft_event *event, void **handle);

#endif
