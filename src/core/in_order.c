#include "core/in_order.h"

#include "core/backend.h"
#include "core/event.h"
#include "core/garbage.h"
#include "core/heap.h"
#include "core/label.h"

static weft_status start_queue(weft_queue *queue) {
    const weft_backend *backend = queue->device->backend;
    weft_event_options event = {.size = sizeof event, .label = queue->label, .wait = queue->wait_mode};
    WEFT_TRY(weft_event_create(queue->device, &event, &queue->marker));
    WEFT_TRY(weft_event_create(queue->device, &event, &queue->probe));
    return backend->queue_create ? backend->queue_create(queue) : WEFT_OK;
}

static void destroy_events(weft_queue *queue) {
    weft_event_destroy(queue->marker);
    weft_event_destroy(queue->probe);
}

weft_status weft_in_order_create(weft_device *device, void *native, const weft_queue_options *options,
                                 weft_queue **created) {
    static _Atomic uint64_t last_number;
    weft_queue *queue = weft_heap_allocate_lines(sizeof *queue);
    if (!queue)
        return WEFT_ERROR_MEMORY;
    queue->device = device;
    queue->wrapped = native;
    queue->is_exposed = native != NULL;
    queue->priority = (weft_priority)options->priority;
    queue->wait_mode = (weft_wait_mode)options->wait;
    queue->number = atomic_fetch_add(&last_number, 1) + 1;
    queue->references = 1;
    STAILQ_INIT(&queue->garbage);
    weft_label_set(queue->label, options->label, "queue", queue->number);
    weft_status status = start_queue(queue);
    if (status != WEFT_OK) {
        destroy_events(queue);
        weft_queue_release(queue);
        return status;
    }
    weft_device_retain(device);
    *created = queue;
    return WEFT_OK;
}

void weft_in_order_destroy(weft_queue *queue) {
    if (!queue)
        return;
    weft_device *device = queue->device;
    weft_queue_mark_destroyed(queue);
    weft_queue_collect_garbage(queue);
    weft_attachments_detach(&queue->attachments);
    destroy_events(queue);
    if (device->backend->queue_destroy)
        device->backend->queue_destroy(queue);
    weft_queue_release(queue);
    weft_device_release(device);
}
