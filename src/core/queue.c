/* Making, destroying and waiting for queues. */
#include "core/event.h"
#include "core/graph/graph.h"
#include "core/heap.h"
#include "core/submit.h"
#include "core/tool/tool.h"
#include "core/unordered.h"

#include <inttypes.h>
#include <string.h>

void weft_label_set(char label[WEFT_LABEL_BYTES], const char *given, const char *noun, uint64_t number) {
    if (!given) {
        snprintf(label, WEFT_LABEL_BYTES, "%s %" PRIu64, noun, number);
        return;
    }
    size_t length = strnlen(given, WEFT_LABEL_BYTES - 1);
    /* A label that is too long is not cut inside a UTF-8 character. */
    while (length && ((unsigned char)given[length] & 0xC0) == 0x80)
        length--;
    memcpy(label, given, length);
    label[length] = '\0';
}

weft_status weft_wait_mode_check(uint32_t mode) {
    return mode > WEFT_WAIT_SLEEP ? weft_fail(WEFT_ERROR_ARGUMENT, "%u is not a weft_wait_mode", mode)
                                  : WEFT_OK;
}

static weft_status read_options(const weft_queue_options *given, weft_queue_options *options) {
    WEFT_TRY(weft_options_read(options, sizeof *options, given));
    if (options->priority < WEFT_PRIORITY_LOW || options->priority > WEFT_PRIORITY_HIGH)
        return weft_fail(WEFT_ERROR_ARGUMENT, "%d is not a weft_priority", options->priority);
    return weft_wait_mode_check(options->wait);
}

static void destroy_helpers(weft_queue *queue) {
    weft_unordered_destroy(queue->unordered);
    weft_event_destroy(queue->marker);
    weft_event_destroy(queue->probe);
}

static weft_status start_queue(weft_queue *queue, const weft_queue_options *options) {
    const weft_backend *backend = queue->device->backend;
    weft_event_options event = {.size = sizeof event, .label = queue->label, .wait = options->wait};
    WEFT_TRY(weft_event_create(queue->device, &event, &queue->marker));
    WEFT_TRY(weft_event_create(queue->device, &event, &queue->probe));
    if (options->unordered && !backend->is_synchronous)
        WEFT_TRY(weft_unordered_create(queue, &queue->unordered));
    return backend->queue_create ? backend->queue_create(queue) : WEFT_OK;
}

weft_status weft_queue_wrap(weft_device *device, void *native, const weft_queue_options *given,
                            weft_queue **created) {
    static _Atomic uint64_t last_number;
    weft_queue_options options;
    *created = NULL;
    WEFT_TRY(weft_device_check_usable(device));
    WEFT_TRY(read_options(given, &options));
    if (native && options.unordered)
        return weft_fail(WEFT_ERROR_ARGUMENT, "a wrapped queue cannot be unordered");
    weft_queue *queue = weft_heap_allocate_lines(sizeof *queue);
    if (!queue)
        return WEFT_ERROR_MEMORY;
    queue->device = device;
    queue->wrapped = native;
    queue->is_exposed = native != NULL;
    queue->priority = (weft_priority)options.priority;
    queue->wait_mode = (weft_wait_mode)options.wait;
    queue->number = atomic_fetch_add(&last_number, 1) + 1;
    queue->references = 1;
    weft_label_set(queue->label, options.label, "queue", queue->number);
    pthread_mutex_init(&queue->probe_lock, NULL);
    weft_status status = start_queue(queue, &options);
    if (status != WEFT_OK) {
        destroy_helpers(queue);
        weft_queue_release(queue);
        return status;
    }
    weft_device_retain(device);
    *created = queue;
    return WEFT_OK;
}

weft_status weft_queue_create(weft_device *device, const weft_queue_options *options, weft_queue **queue) {
    WEFT_REQUIRE(queue);
    *queue = NULL;
    WEFT_REQUIRE(device);
    return weft_queue_wrap(device, NULL, options, queue);
}

static weft_status wait_until_idle(weft_queue *queue) {
    uint64_t position = weft_queue_position(queue);
    WEFT_TRY(weft_unordered_join(queue));
    if (queue->wait_mode == WEFT_WAIT_SLEEP) {
        WEFT_TRY(weft_event_signal(queue, queue->marker, position));
        weft_signal *signal = weft_event_retain_signal(queue->marker);
        weft_status status = weft_signal_wait(signal);
        weft_signal_release(signal);
        return status;
    }
    WEFT_TRY(queue->device->backend->queue_wait(queue));
    weft_queue_note_passed(queue, position);
    return WEFT_OK;
}

/* Destroying has no status to give, so it keeps the message of whatever failure led to it. */
static void drain(weft_queue *queue) {
    char message[WEFT_MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", weft_error_message());
    if (wait_until_idle(queue) == WEFT_OK)
        return;
    weft_queue_drain(queue);
    weft_error_set("%s", message);
}

void weft_queue_destroy(weft_queue *queue) {
    if (!queue || queue->device->is_lost)
        return;
    weft_device *device = queue->device;
    if (queue->branch)
        weft_branch_abandon(queue->branch);
    drain(queue);

    pthread_mutex_lock(&queue->probe_lock);
    queue->is_destroyed = true;
    weft_queue_note_passed(queue, UINT64_MAX);
    pthread_mutex_unlock(&queue->probe_lock);

    weft_device_collect_garbage(device);
    weft_attachments_detach(&queue->attachments);
    destroy_helpers(queue);
    if (device->backend->queue_destroy)
        device->backend->queue_destroy(queue);
    weft_queue_release(queue);
    weft_device_release(device);
}

void weft_queue_retain(weft_queue *queue) {
    atomic_fetch_add_explicit(&queue->references, 1, memory_order_relaxed);
}

void weft_queue_release(weft_queue *queue) {
    if (!queue || atomic_fetch_sub(&queue->references, 1) != 1)
        return;
    pthread_mutex_destroy(&queue->probe_lock);
    weft_heap_free(queue);
}

void weft_queue_expose(weft_queue *queue) {
    atomic_store(&queue->is_exposed, true);
}

weft_device *weft_queue_device(const weft_queue *queue) {
    return queue ? queue->device : NULL;
}

const char *weft_queue_label(const weft_queue *queue) {
    return queue ? queue->label : "";
}

weft_status weft_queue_refuse_recording(const weft_queue *queue, const char *action) {
    if (!queue->branch)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_STATE, "%s cannot be recorded, and '%s' is recording the graph '%s'", action,
                     queue->label, queue->branch->graph->label);
}

weft_status weft_queue_wait_unobserved(weft_queue *queue) {
    WEFT_TRY(weft_device_check_usable(queue->device));
    WEFT_TRY(weft_queue_refuse_recording(queue, "a wait by the host"));
    WEFT_TRY(weft_check_may_block());
    weft_status status = wait_until_idle(queue);
    WEFT_TRY(weft_queue_check_faults(queue));
    return status;
}

weft_status weft_queue_wait(weft_queue *queue) {
    WEFT_REQUIRE(queue);
    if (!weft_tools_are_active())
        return weft_queue_wait_unobserved(queue);
    weft_observation seen;
    weft_observe_wait_begin(&seen, queue->device, queue, queue->label);
    return weft_observe_wait_end(&seen, weft_queue_wait_unobserved(queue));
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
