/*
 * Which commands a program has put before which: by a queue, by events, by a graph's edges, or by a wait on
 * the host. The device runs one command at a time, and counts time in steps of its own. Commands that follow
 * one another form a chain, and a vector clock says for each chain up to which time it is known to be done.
 */
#ifndef WEFT_BACKENDS_CHECK_ORDER_H
#define WEFT_BACKENDS_CHECK_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* Past this many, a command joins a chain that it does not follow. That can hide a race, but invents none. */
enum { WEFT_CHECK_CHAINS = 64 };

typedef struct weft_check_clock {
    uint64_t latest[WEFT_CHECK_CHAINS];
} weft_check_clock;

/* When a command began, and in which chain. */
typedef struct weft_check_stamp {
    uint64_t time;
    unsigned chain;
} weft_check_stamp;

static inline bool weft_check_is_past(const weft_check_clock *past, weft_check_stamp stamp) {
    return stamp.time <= past->latest[stamp.chain];
}

static inline void weft_check_clock_merge(weft_check_clock *target, const weft_check_clock *source) {
    for (int chain = 0; chain < WEFT_CHECK_CHAINS; chain++) {
        if (target->latest[chain] < source->latest[chain])
            target->latest[chain] = source->latest[chain];
    }
}

static inline bool weft_check_clock_covers(const weft_check_clock *clock, const weft_check_clock *other) {
    for (int chain = 0; chain < WEFT_CHECK_CHAINS; chain++) {
        if (clock->latest[chain] < other->latest[chain])
            return false;
    }
    return true;
}

/* The chain for a command that follows `past`: one whose end it follows, or else the longest unused. */
static inline unsigned weft_check_choose_chain(const weft_check_clock *ends, const weft_check_clock *past) {
    unsigned oldest = 0;
    for (unsigned chain = 0; chain < WEFT_CHECK_CHAINS; chain++) {
        if (past->latest[chain] >= ends->latest[chain])
            return chain;
        if (ends->latest[chain] < ends->latest[oldest])
            oldest = chain;
    }
    return oldest;
}

#endif
