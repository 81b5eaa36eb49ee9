/* Which commands a program has put before which: by a queue, by events, or by a wait on the host. */
#ifndef WEFT_BACKENDS_CHECK_ORDER_H
#define WEFT_BACKENDS_CHECK_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* Queues past this many share slots, which can hide a fault but never invents one. */
enum { WEFT_CHECK_QUEUE_SLOTS = 32 };

/* A vector clock. Commands are numbered from 1 as they are queued. */
typedef struct weft_check_clock {
    uint64_t latest[WEFT_CHECK_QUEUE_SLOTS];
} weft_check_clock;

typedef struct weft_check_stamp {
    uint64_t number;
    uint64_t turn; /* commands are numbered again, from 1, as they run */
    unsigned slot;
} weft_check_stamp;

/* What a command is known to come after. */
typedef struct weft_check_past {
    const weft_check_clock *clock;
    uint64_t turns_when_queued;
} weft_check_past;

static inline bool weft_check_is_past(const weft_check_past *past, const weft_check_stamp *stamp) {
    return stamp->turn <= past->turns_when_queued || stamp->number <= past->clock->latest[stamp->slot];
}

static inline void weft_check_clock_merge(weft_check_clock *target, const weft_check_clock *source) {
    for (int slot = 0; slot < WEFT_CHECK_QUEUE_SLOTS; slot++) {
        if (target->latest[slot] < source->latest[slot])
            target->latest[slot] = source->latest[slot];
    }
}

#endif
