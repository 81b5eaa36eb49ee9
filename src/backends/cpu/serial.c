/* The serial back end: everything runs at once, on the calling thread. */
#include "backends/cpu/host.h"
#include "core/float_environment.h"
#include "core/thread.h"
#include "core/tool/tool.h"

#include <string.h>

static weft_status describe(uint32_t index, weft_device_info *info) {
    (void)index;
    return weft_host_describe(1, info);
}

static weft_status prepare(weft_device *device, weft_program *program) {
    (void)device;
    program->max_cover_blocks = program->max_item_blocks = 1;
    return weft_host_find_entry(program, WEFT_IMAGE_SERIAL);
}

static weft_status queue_wait(weft_queue *queue) {
    (void)queue;
    return WEFT_OK;
}

static weft_status queue_query(weft_queue *queue, bool *is_idle) {
    (void)queue;
    *is_idle = true;
    return WEFT_OK;
}

static inline void run_blocks(const weft_launch_command *launch) {
    weft_float_environment own;
    weft_float_enter(&own);
    launch->program->entry(launch->arguments, &launch->shape, 0, launch->shape.block_count);
    weft_float_leave(&own);
}

__attribute__((noinline)) static void run_blocks_for_tools(const weft_launch_command *launch) {
    weft_share_begin(launch);
    run_blocks(launch);
    weft_share_end(launch);
}

static weft_status run_launch(weft_queue *queue, const weft_launch_command *launch) {
    (void)queue;
    if (launch->tool_id)
        run_blocks_for_tools(launch);
    else
        run_blocks(launch);
    return WEFT_OK;
}

static weft_status run_copy(weft_queue *queue, const weft_copy_command *copy) {
    (void)queue;
    memcpy(copy->target, copy->source, copy->bytes);
    return WEFT_OK;
}

static weft_status run_fill(weft_queue *queue, const weft_fill_command *fill) {
    (void)queue;
    memset(fill->target, fill->byte, fill->bytes);
    return WEFT_OK;
}

static weft_status call_host(weft_queue *queue, const weft_host_command *host) {
    (void)queue;
    weft_host_command_run(host);
    return WEFT_OK;
}

static weft_status signal_record(weft_queue *queue, weft_signal *signal) {
    (void)queue;
    if (signal->is_timed)
        signal->nanoseconds = weft_nanoseconds();
    return WEFT_OK;
}

static weft_status signal_query(weft_signal *signal, bool *is_complete) {
    return queue_query(signal->queue, is_complete);
}

static weft_status signal_wait(weft_signal *signal) {
    return queue_wait(signal->queue);
}

static weft_status wait_signal(weft_queue *queue, weft_signal *signal) {
    (void)queue;
    return weft_signal_wait(signal);
}

const weft_backend weft_serial_backend = {
    .name = "serial",
    .image_target = WEFT_IMAGE_SERIAL,
    .is_synchronous = true,
    .runs_on_host = true,
    .count_devices = weft_host_count_devices,
    .describe = describe,
    .prepare = prepare,
    .queue_wait = queue_wait,
    .queue_query = queue_query,
    .launch = run_launch,
    .copy = run_copy,
    .fill = run_fill,
    .call_host = call_host,
    .signal_record = signal_record,
    .signal_query = signal_query,
    .signal_wait = signal_wait,
    .wait_signal = wait_signal,
    .wait_foreign_signal = wait_signal,
};
