/* An event owns a ring of signals, one of which is its current record. */
#ifndef WEFT_CORE_EVENT_H
#define WEFT_CORE_EVENT_H

#include "core/signal.h"

struct weft_event {
    weft_device *device;
    pthread_mutex_t lock;
    weft_signal *current;
    _Atomic uint32_t references; /* the user's, and one for each node of a graph */
    char label[WEFT_LABEL_BYTES];

    /* While its latest record is a node of a graph that is still being recorded. */
    _Atomic(weft_graph *) recording;
    weft_node recording_node;
    pthread_t recording_thread;
};

/* The last release frees the event. Releasing takes NULL. */
void weft_event_retain(weft_event *event);
void weft_event_release(weft_event *event);

/* The current signal, retained. */
weft_signal *weft_event_retain_signal(weft_event *event);

/* With the event locked: finds or makes a signal that nobody holds, `preferred` if that will do. */
weft_status weft_event_find_spare(weft_event *event, weft_signal *preferred, weft_signal **spare);
/* With the event locked: makes a signal that has been recorded on `queue` the current one. */
void weft_event_commit(weft_event *event, weft_signal *signal, weft_queue *queue, uint64_t position);

/* These three go to the back end, even if the queue is recording a graph. */

/* Records on the queue itself, not its subqueues. Once complete, it shows that the queue has passed
 * `position`. */
weft_status weft_event_signal(weft_queue *queue, weft_event *event, uint64_t position);
weft_status weft_event_record_now(weft_queue *queue, weft_event *event);
weft_status weft_queue_wait_now(weft_queue *queue, weft_event *event);

/* For a held signal of any device. */
weft_status weft_queue_wait_signal(weft_queue *queue, weft_signal *signal);
weft_status weft_signal_poll_for(weft_signal *signal, uint64_t nanoseconds, bool *is_complete);

/* Fails if there was a fault on the queue's device, or on another whose results it has waited for. */
weft_status weft_queue_check_faults(weft_queue *queue);

weft_status weft_event_check_device(const weft_event *event, const weft_device *device);

/* Frees the signals that were still held when their events were destroyed, and no longer are. */
void weft_device_free_orphans(weft_device *device);

#endif
