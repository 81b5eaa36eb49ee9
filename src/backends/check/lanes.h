/* What runner.c, which schedules the lanes, shares with hooks.c, which the lanes call. */
#ifndef WEFT_BACKENDS_CHECK_LANES_H
#define WEFT_BACKENDS_CHECK_LANES_H

#include "fibre.h"
#include "runner.h"
#include "scopes.h"
#include "trap.h"
#include <weft/detail/check/hooks.h>

typedef struct check_lane {
    weft_check_lane seen; /* by the kernel */
    weft_fibre fibre;
    const char *barrier; /* the one it waits at, or NULL */
    bool has_met_atomic; /* since the last barrier */
} check_lane;

/* One run of a launch. */
typedef struct check_pass {
    weft_cpu_entry *entry;
    weft_cpu_launch shape;
    uint32_t lane_count, shared_bytes;
    bool is_watched, is_rehearsal;
    weft_scope_watch *scopes;
} check_pass;

struct weft_runner {
    weft_check_settings settings;
    weft_watch *watch;
    weft_scope_watch scopes;
    const weft_check_work *work;
    check_pass pass;
    uint64_t random, block;
    check_lane *current;
    bool is_in_lane;
    weft_status verdict; /* WEFT_ERROR_UNAVAILABLE calls a rehearsal off */
    weft_trap trap;
    weft_fault rehearsal_fault;
    char *shared; /* between guard zones, and with a margin on each side */
    unsigned stack_count;
    check_lane lanes[WEFT_CHECK_MOST_LANES];
    uint16_t turns[WEFT_CHECK_MOST_LANES];
    uint64_t scratch[WEFT_CHECK_MOST_LANES];
};

/* The hooks have no other way to find their block: loads, atomics and views carry no handle. */
extern _Thread_local weft_runner *weft_running_runner __attribute__((visibility("hidden")));

/* The upper half of a linear congruential generator, scaled to below `limit`. */
static inline uint32_t weft_runner_random_below(weft_runner *runner, uint32_t limit) {
    runner->random = runner->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((runner->random >> 32) * limit >> 32);
}

/* Lets the other lanes run. After a failure the lane is never resumed. */
static inline void weft_runner_pause_lane(weft_runner *runner, weft_status verdict) {
    runner->verdict = verdict;
    weft_fibre_pause(&runner->current->fibre);
}

#endif
