#include "core/dependency.h"

#include "core/backend.h"
#include "core/heap.h"

/* If the wait fails the queue goes on, and its next wait reports that. */
static void wait_and_release(void *context) {
    weft_signal *signal = context;
    if (weft_signal_wait(signal) != WEFT_OK)
        weft_device_report_fault(signal->device, "%s", weft_error_message());
    weft_signal_release(signal);
}

weft_status weft_queue_wait_on_host(weft_queue *queue, weft_signal *signal) {
    weft_signal_retain(signal);
    weft_status status =
        queue->device->backend->call_host(queue, &(weft_host_command){wait_and_release, signal});
    if (status != WEFT_OK)
        weft_signal_release(signal);
    return status;
}

/* Its key is a device that the queue has waited for. */
static void drop_foreign_device(weft_attachment *attachment) {
    weft_device_release((weft_device *)attachment->key);
    weft_heap_free(attachment);
}

/* A signal may outlive its event, so the queue keeps the signal's device open. */
static weft_status keep_foreign_device(weft_queue *queue, weft_device *device) {
    if (weft_attachment_find(&queue->attachments, device))
        return WEFT_OK;
    weft_attachment *attachment = weft_heap_allocate(sizeof *attachment);
    if (!attachment)
        return WEFT_ERROR_MEMORY;
    *attachment = (weft_attachment){.key = device, .detach = drop_foreign_device};
    weft_device_retain(device);
    if (weft_attachment_add(&queue->attachments, attachment) != attachment)
        drop_foreign_device(attachment);
    return WEFT_OK;
}

weft_status weft_queue_check_faults(weft_queue *queue) {
    WEFT_TRY(weft_device_check_fault(queue->device));
    for (const weft_attachment *attachment = atomic_load(&queue->attachments); attachment;
         attachment = attachment->next) {
        weft_device *foreign = (weft_device *)attachment->key;
        if (attachment->detach == drop_foreign_device && !foreign->is_lost)
            WEFT_TRY(weft_device_check_fault(foreign));
    }
    return WEFT_OK;
}

static weft_status wait_for_foreign(weft_queue *queue, weft_signal *signal) {
    WEFT_TRY(keep_foreign_device(queue, signal->device));
    if (signal->device->backend->is_synchronous)
        return WEFT_OK;
    const weft_backend *backend = queue->device->backend;
    return backend->wait_foreign_signal ? backend->wait_foreign_signal(queue, signal)
                                        : weft_queue_wait_on_host(queue, signal);
}

weft_status weft_queue_wait_signal(weft_queue *queue, weft_signal *signal) {
    if (!signal->queue)
        return WEFT_OK;
    if (signal->device == queue->device)
        WEFT_TRY(queue->device->backend->wait_signal(queue, signal));
    else
        WEFT_TRY(wait_for_foreign(queue, signal));
    weft_queue_count_command(queue);
    return WEFT_OK;
}
