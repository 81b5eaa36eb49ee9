/* The life of events, and the recycling of their signals. */
#include "core/event.h"

#include "core/heap.h"
#include "core/submit.h"
#include "core/unordered.h"

static weft_status create_signal(weft_device *device, weft_wait_mode mode, bool is_timed,
                                 weft_signal **created) {
    weft_signal *signal = weft_heap_allocate_lines(sizeof *signal);
    if (!signal)
        return WEFT_ERROR_MEMORY;
    signal->device = device;
    signal->wait_mode = mode;
    signal->is_timed = is_timed;
    signal->next = signal;
    weft_status status = device->backend->signal_create ? device->backend->signal_create(signal) : WEFT_OK;
    if (status != WEFT_OK) {
        weft_heap_free(signal);
        return status;
    }
    *created = signal;
    return WEFT_OK;
}

static bool is_spare(weft_signal *signal) {
    return atomic_load_explicit(&signal->holders, memory_order_acquire) == 0;
}

/* Frees a list of signals, but leaves those that are held with the device. */
static void free_signals(weft_device *device, weft_signal *list) {
    for (weft_signal *signal = list, *next = NULL; signal; signal = next) {
        next = signal->next;
        if (!is_spare(signal)) {
            signal->next = atomic_load(&device->orphans);
            while (!atomic_compare_exchange_weak(&device->orphans, &signal->next, signal)) {
            }
            continue;
        }
        if (device->backend->signal_destroy)
            device->backend->signal_destroy(signal);
        weft_queue_release(signal->queue);
        weft_heap_free(signal);
    }
}

void weft_device_free_orphans(weft_device *device) {
    if (atomic_load_explicit(&device->orphans, memory_order_relaxed))
        free_signals(device, atomic_exchange(&device->orphans, NULL));
}

weft_status weft_event_create(weft_device *device, const weft_event_options *options, weft_event **event) {
    WEFT_REQUIRE(event);
    *event = NULL;
    WEFT_REQUIRE(device);
    weft_event_options chosen;
    WEFT_TRY(weft_device_check_usable(device));
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    WEFT_TRY(weft_wait_mode_check(chosen.wait));
    weft_event *created = weft_heap_allocate_lines(sizeof *created);
    if (!created)
        return WEFT_ERROR_MEMORY;
    weft_status status = create_signal(device, (weft_wait_mode)chosen.wait, chosen.timed, &created->current);
    if (status != WEFT_OK) {
        weft_heap_free(created);
        return status;
    }
    created->device = device;
    created->references = 1;
    weft_label_set(created->label, chosen.label ? chosen.label : "event", NULL, 0);
    pthread_mutex_init(&created->lock, NULL);
    weft_device_retain(device);
    *event = created;
    return WEFT_OK;
}

void weft_event_retain(weft_event *event) {
    atomic_fetch_add_explicit(&event->references, 1, memory_order_relaxed);
}

void weft_event_release(weft_event *event) {
    if (!event || event->device->is_lost || atomic_fetch_sub(&event->references, 1) != 1)
        return;
    weft_device *device = event->device;
    weft_device_free_orphans(device);
    weft_signal *list = event->current->next;
    event->current->next = NULL;
    free_signals(device, list);
    pthread_mutex_destroy(&event->lock);
    weft_heap_free(event);
    weft_device_release(device);
}

void weft_event_destroy(weft_event *event) {
    weft_event_release(event);
}

weft_signal *weft_event_retain_signal(weft_event *event) {
    pthread_mutex_lock(&event->lock);
    weft_signal *signal = event->current;
    weft_signal_retain(signal);
    pthread_mutex_unlock(&event->lock);
    return signal;
}

/* The ring runs from the current signal to the oldest and on, so the search seldom passes the second. */
weft_status weft_event_find_spare(weft_event *event, weft_signal *preferred, weft_signal **spare) {
    weft_signal *current = event->current;
    *spare = preferred && is_spare(preferred) ? preferred : current;
    while (!is_spare(*spare)) {
        *spare = (*spare)->next;
        if (*spare != current)
            continue;
        WEFT_TRY(create_signal(event->device, current->wait_mode, current->is_timed, spare));
        (*spare)->next = current->next;
        current->next = *spare;
    }
    return WEFT_OK;
}

void weft_event_commit(weft_event *event, weft_signal *signal, weft_queue *queue, uint64_t position) {
    if (signal->queue != queue) {
        weft_queue_retain(queue);
        weft_queue_release(signal->queue);
        signal->queue = queue;
    }
    signal->position = position;
    event->current = signal;
}

weft_status weft_event_signal(weft_queue *queue, weft_event *event, uint64_t position) {
    weft_signal *signal = NULL;
    pthread_mutex_lock(&event->lock);
    weft_status status = weft_event_find_spare(event, NULL, &signal);
    if (status == WEFT_OK)
        status = queue->device->backend->signal_record(queue, signal);
    if (status == WEFT_OK)
        weft_event_commit(event, signal, queue, position);
    pthread_mutex_unlock(&event->lock);
    return status;
}

weft_status weft_event_record_now(weft_queue *queue, weft_event *event) {
    uint64_t position = weft_queue_position(queue);
    WEFT_TRY(weft_unordered_join(queue));
    return weft_event_signal(queue, event, position);
}

weft_status weft_queue_wait_now(weft_queue *queue, weft_event *event) {
    weft_signal *signal = weft_event_retain_signal(event);
    weft_status status = weft_queue_wait_signal(queue, signal);
    weft_signal_release(signal);
    return status;
}

weft_status weft_event_check_device(const weft_event *event, const weft_device *device) {
    if (event->device == device)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_ARGUMENT,
                     "'%s' is an event of the device '%s', and cannot be recorded on '%s'", event->label,
                     event->device->info.name, device->info.name);
}
