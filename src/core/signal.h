/* A signal is one record of an event. The event recycles it when nobody holds it. */
#ifndef WEFT_CORE_SIGNAL_H
#define WEFT_CORE_SIGNAL_H

#include "core/queue.h"

typedef struct weft_signal {
    weft_device *device;
    weft_wait_mode wait_mode;
    bool is_timed;

    /* The back end's; zero at first. */
    void *state;
    uint64_t ticket;
    uint64_t nanoseconds;

    /* The core's. */
    _Atomic uint32_t holders;
    weft_queue *queue; /* retained; NULL until it is recorded */
    uint64_t position;
    struct weft_signal *next;
} weft_signal;

/* While it is held, a signal is neither recorded again nor freed. Both are safe in a driver's callback. */
static inline void weft_signal_retain(weft_signal *signal) {
    atomic_fetch_add_explicit(&signal->holders, 1, memory_order_relaxed);
}

static inline void weft_signal_release(weft_signal *signal) {
    atomic_fetch_sub_explicit(&signal->holders, 1, memory_order_release);
}

/* For a held signal of any device, on any thread. */
weft_status weft_signal_query(weft_signal *signal, bool *is_complete);
weft_status weft_signal_wait(weft_signal *signal);

#endif
