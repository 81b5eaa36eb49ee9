/* The public functions that make, destroy and wait for queues. */
#include "core/queue_api.h"

#include "core/dependency.h"
#include "core/garbage.h"
#include "core/graph/graph.h"
#include "core/in_order.h"
#include "core/progress.h"
#include "core/tool/tool.h"
#include "core/unordered.h"

static weft_status read_options(const weft_queue_options *given, weft_queue_options *options) {
    WEFT_TRY(weft_options_read(options, sizeof *options, given));
    if (options->priority < WEFT_PRIORITY_LOW || options->priority > WEFT_PRIORITY_HIGH)
        return weft_fail(WEFT_ERROR_ARGUMENT, "%d is not a weft_priority", options->priority);
    return weft_wait_mode_check(options->wait);
}

weft_status weft_queue_wrap(weft_device *device, void *native, const weft_queue_options *given,
                            weft_queue **created) {
    weft_queue_options options;
    *created = NULL;
    WEFT_TRY(weft_device_check_usable(device));
    WEFT_TRY(read_options(given, &options));
    if (native && options.unordered)
        return weft_fail(WEFT_ERROR_ARGUMENT, "a wrapped queue cannot be unordered");
    weft_queue *queue = NULL;
    WEFT_TRY(weft_in_order_create(device, native, &options, &queue));
    const bool has_subqueues = options.unordered && !device->backend->is_synchronous;
    const weft_status status = has_subqueues ? weft_unordered_create(queue, &queue->unordered) : WEFT_OK;
    if (status == WEFT_OK)
        *created = queue;
    else
        weft_in_order_destroy(queue);
    return status;
}

weft_status weft_queue_create(weft_device *device, const weft_queue_options *options, weft_queue **queue) {
    WEFT_REQUIRE(queue);
    *queue = NULL;
    WEFT_REQUIRE(device);
    return weft_queue_wrap(device, NULL, options, queue);
}

void weft_queue_destroy(weft_queue *queue) {
    if (!queue || queue->device->is_lost)
        return;
    if (queue->branch)
        weft_branch_abandon(queue->branch);
    weft_queue_finish(queue);
    /* Other threads' polls reach the subqueues through this queue, so they are shut out first. */
    weft_queue_mark_destroyed(queue);
    weft_device_collect_garbage(queue->device);
    weft_unordered_destroy(queue->unordered);
    weft_in_order_destroy(queue);
}

static weft_status wait_observed(weft_queue *queue) {
    weft_observation seen;
    weft_observe_wait_begin(&seen, queue->device, queue, queue->label);
    return weft_observe_wait_end(&seen, weft_queue_wait_unobserved(queue));
}

weft_status weft_queue_wait(weft_queue *queue) {
    WEFT_REQUIRE(queue);
    WEFT_TRY(weft_tools_are_active() ? wait_observed(queue) : weft_queue_wait_unobserved(queue));
    if (atomic_load_explicit(&queue->has_garbage, memory_order_relaxed))
        weft_queue_collect_garbage(queue);
    return WEFT_OK;
}

weft_status weft_queue_is_idle(weft_queue *queue, bool *is_idle) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(is_idle);
    WEFT_TRY(weft_device_check_usable(queue->device));
    WEFT_TRY(weft_queue_refuse_recording(queue, "asking whether a queue is idle"));
    weft_status status = weft_queue_query(queue, is_idle);
    WEFT_TRY(weft_queue_check_faults(queue));
    return status;
}
