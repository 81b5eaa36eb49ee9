/* Handing a GPU's own objects to its other users, and taking theirs. */
#include "core/backend.h"
#include "core/event.h"

#include <weft/native.h>

static weft_status check_has_handles(const weft_device *device) {
    if (!device->backend->device_handle)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "'%s' has no native handles", device->info.name);
    return weft_device_check_usable(device);
}

weft_status weft_device_native_handle(weft_device *device, void **handle) {
    WEFT_REQUIRE(handle);
    *handle = NULL;
    WEFT_REQUIRE(device);
    WEFT_TRY(check_has_handles(device));
    *handle = device->backend->device_handle(device);
    return WEFT_OK;
}

weft_status weft_queue_native_handle(weft_queue *queue, void **handle) {
    WEFT_REQUIRE(handle);
    *handle = NULL;
    WEFT_REQUIRE(queue);
    WEFT_TRY(check_has_handles(queue->device));
    WEFT_TRY(weft_queue_refuse_recording(queue, "work on a native handle"));
    if (queue->unordered)
        return weft_fail(WEFT_ERROR_ARGUMENT, "'%s' is unordered, and so is several native queues",
                         queue->label);
    weft_queue_expose(queue);
    *handle = queue->device->backend->queue_handle(queue);
    return WEFT_OK;
}

weft_status weft_event_native_handle(weft_event *event, void **handle) {
    WEFT_REQUIRE(handle);
    *handle = NULL;
    WEFT_REQUIRE(event);
    WEFT_TRY(check_has_handles(event->device));
    weft_signal *signal = weft_event_retain_signal(event);
    *handle = signal->queue ? signal->state : NULL;
    weft_signal_release(signal);
    return *handle ? WEFT_OK : weft_fail(WEFT_ERROR_STATE, "'%s' was never recorded", event->label);
}
