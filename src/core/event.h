/*
 * An event owns a ring of signals, one of which is its current record. A wait retains the signal that is
 * current, so a later record does not move it; a record takes a signal that nobody retains, and the ring
 * grows only if there is none.
 *
 * `lock` guards the ring and the fields below it. Recording can wait for a full queue, and those who only
 * look at the event must not wait with it. So a record has three steps: reserve a signal under the lock, give
 * it to the back end without, and commit it under the lock again. Records that overlap take effect in the
 * order of their reservations, since the later one stands for all that came before the earlier.
 */
#ifndef WEFT_CORE_EVENT_H
#define WEFT_CORE_EVENT_H

#include "core/signal.h"

struct weft_event {
    weft_device *device;
    _Atomic uint32_t references; /* the user's, and one for each node of a graph */
    bool records_at_once;        /* its records never wait, so they are made in one step */
    char label[WEFT_LABEL_BYTES];

    pthread_mutex_t lock;
    weft_signal *current;
    weft_signal *searched;  /* where in the ring the last search for a spare signal ended */
    weft_signal *rewritten; /* a signal that was reserved while it was the current one, or NULL */
    uint64_t reserved_turn, committed_turn;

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

/*
 * Reserves a signal for a record, `preferred` if nobody retains that. If it is the current signal, it is
 * taken only if `is_prompt` promises that the record will not wait, because the event cannot be read
 * meanwhile.
 */
weft_status weft_event_reserve(weft_event *event, weft_signal *preferred, bool is_prompt,
                               weft_signal **reserved);
/* Ends a reservation. Once the signal is complete, it shows that `queue` has passed `position`. */
void weft_event_commit(weft_event *event, weft_signal *signal, weft_queue *queue, uint64_t position);
/* Ends a reservation whose signal was not recorded. */
void weft_event_cancel(weft_event *event, weft_signal *signal);

/* These two go to the queue's own back-end queue, even if it is unordered or is recording a graph. */

/* All three steps of a record. */
weft_status weft_event_signal(weft_queue *queue, weft_event *event, uint64_t position);
/* Makes the queue wait for the event's current record. */
weft_status weft_queue_wait_now(weft_queue *queue, weft_event *event);

weft_status weft_event_check_device(const weft_event *event, const weft_device *device);

#endif
