/* NVIDIA GPUs through the driver API, in the primary context. */
#include "core/backend.h"

#if WEFT_HAVE_CUDA

#include "backends/cuda/state.h"

static void *device_handle(const weft_device *device) {
    return weft_cuda_device_of(device)->context;
}

static void *queue_handle(const weft_queue *queue) {
    return weft_cuda_stream_of(queue);
}

const weft_backend weft_cuda_backend = {
    .name = "cuda",
    .count_devices = weft_cuda_count_devices,
    .describe = weft_cuda_describe,
    .open = weft_cuda_open,
    .close = weft_cuda_close,
    .allocate = weft_cuda_allocate,
    .free = weft_cuda_free,
    .locate = weft_cuda_locate,
    .prepare = weft_cuda_prepare,
    .queue_create = weft_cuda_queue_create,
    .queue_destroy = weft_cuda_queue_destroy,
    .queue_wait = weft_cuda_queue_wait,
    .queue_query = weft_cuda_queue_query,
    .launch = weft_cuda_launch,
    .copy = weft_cuda_copy,
    .fill = weft_cuda_fill,
    .call_host = weft_cuda_call_host,
    .reserve_host_calls = weft_cuda_reserve_host_calls,
    .signal_create = weft_cuda_signal_create,
    .signal_destroy = weft_cuda_signal_destroy,
    .signal_record = weft_cuda_signal_record,
    .signal_query = weft_cuda_signal_query,
    .signal_wait = weft_cuda_signal_wait,
    .signal_elapsed = weft_cuda_signal_elapsed,
    .wait_signal = weft_cuda_wait_signal,
    .wait_foreign_signal = weft_cuda_wait_foreign_signal,
    .graph_build = weft_cuda_graph_build,
    .graph_update = weft_cuda_graph_update,
    .graph_is_stale = weft_cuda_graph_is_stale,
    .graph_launch = weft_cuda_graph_launch,
    .graph_destroy = weft_cuda_graph_destroy,
    .device_handle = device_handle,
    .queue_handle = queue_handle,
};

#else

static weft_status count_no_devices(uint32_t *count) {
    *count = 0;
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "CUDA was left out of this build, which found no toolkit");
}

const weft_backend weft_cuda_backend = {.name = "cuda", .count_devices = count_no_devices};

#endif
