/*
 * A job is the kernel that a stream is running. Its blocks are grouped into units, and the units dealt into
 * one contiguous share for each seat of the pool. A thread first takes its own share, so that an even loop
 * touches the same memory from the same core each time, and then steals.
 *
 * Claims carry the job's epoch. A latecomer's claim fails, so it may look at a job without announcing itself,
 * and nothing needs resetting between jobs.
 */
#ifndef WEFT_CPU_JOB_H
#define WEFT_CPU_JOB_H

#include "core/command.h"
#include "core/heap.h"

#include <stdatomic.h>

/* An epoch in the upper 48 bits, and a count of units in the lower 16. */
typedef uint64_t weft_stamp;

enum { WEFT_STAMP_UNIT_BITS = 16, WEFT_MAX_UNITS = (1 << WEFT_STAMP_UNIT_BITS) - 1 };

static inline uint32_t weft_stamp_units(weft_stamp stamp) {
    return stamp & WEFT_MAX_UNITS;
}

typedef struct weft_cursor {
    _Alignas(WEFT_LINE_PAIR) _Atomic weft_stamp taken;
} weft_cursor;

typedef struct weft_job {
    /* One cache line tells a worker all that it needs. */
    _Alignas(WEFT_LINE_PAIR) _Atomic weft_stamp offer; /* of no units once there is nothing left to claim */
    weft_cpu_entry *entry;
    const void *arguments;
    weft_cpu_launch shape;

    _Alignas(WEFT_LINE_PAIR) _Atomic uint32_t finished_units;
    uint64_t epoch;
    const weft_launch_command *launch; /* NULL for a copy or a fill */

    _Alignas(WEFT_LINE_PAIR) weft_cursor *cursors;
    uint32_t share_count;
} weft_job;

/* The job must be finished. Returns the number of units. */
uint32_t weft_job_offer(weft_job *job, weft_cpu_entry *entry, const void *arguments,
                        const weft_cpu_launch *shape);

/*
 * Works on the job that `offer` announced until nothing is left to claim; a patient thread gives the others a
 * moment to take their own shares. Returns true to the one thread that finished the job.
 */
bool weft_job_work(weft_job *job, weft_stamp offer, uint32_t seat, bool is_patient);

#endif
