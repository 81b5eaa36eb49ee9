#include "backends/cpu/job.h"

#include "core/thread.h"
#include "core/tool/tool.h"

enum {
    /* A claim takes this fraction of what is left of a share, so that thieves find the rest. */
    CLAIM_DIVISOR = 4,
    /* Looking at another's cursor takes its cache line away, which costs more than a short wait. */
    PATIENCE_NANOSECONDS = 2000,
    PAUSES_PER_CLOCK_READING = 8,
};

typedef struct span {
    uint32_t first, count;
} span;

/* Where part `index` starts when `total` is cut into `parts` as evenly as can be. */
static uint64_t start_of_part(uint64_t total, uint32_t parts, uint32_t index) {
    uint64_t extra = total % parts;
    return total / parts * index + (index < extra ? index : extra);
}

static weft_stamp without_units(weft_stamp stamp) {
    return stamp & ~(weft_stamp)WEFT_MAX_UNITS;
}

uint32_t weft_job_offer(weft_job *job, weft_cpu_entry *entry, const void *arguments,
                        const weft_cpu_launch *shape) {
    uint32_t units = shape->block_count < WEFT_MAX_UNITS ? (uint32_t)shape->block_count : WEFT_MAX_UNITS;
    weft_stamp offer = ++job->epoch << WEFT_STAMP_UNIT_BITS | units;
    job->entry = entry;
    job->arguments = arguments;
    job->shape = *shape;
    atomic_store(&job->offer, offer);
    return units;
}

static span claim(weft_cursor *cursor, weft_stamp offer, span share) {
    weft_stamp epoch = without_units(offer);
    weft_stamp seen = atomic_load_explicit(&cursor->taken, memory_order_relaxed);
    for (;;) {
        uint32_t taken = seen < epoch ? 0 : weft_stamp_units(seen);
        if (without_units(seen) > epoch || taken == share.count)
            return (span){0, 0};
        uint32_t count = (share.count - taken + CLAIM_DIVISOR - 1) / CLAIM_DIVISOR;
        if (atomic_compare_exchange_weak_explicit(&cursor->taken, &seen, epoch | (taken + count),
                                                  memory_order_relaxed, memory_order_relaxed))
            return (span){share.first + taken, count};
    }
}

static void run_units(const weft_job *job, uint32_t unit_count, span units) {
    uint64_t first = units.first, end = first + units.count;
    if (job->shape.block_count != unit_count) {
        first = start_of_part(job->shape.block_count, unit_count, units.first);
        end = start_of_part(job->shape.block_count, unit_count, units.first + units.count);
    }
    job->entry(job->arguments, &job->shape, first, end);
}

static span share_at(const weft_job *job, weft_stamp offer, uint32_t index) {
    uint32_t first = (uint32_t)start_of_part(weft_stamp_units(offer), job->share_count, index);
    return (span){first,
                  (uint32_t)start_of_part(weft_stamp_units(offer), job->share_count, index + 1) - first};
}

/* Runs `units`, which were claimed from a share, and what else is left of it. Returns how many it ran. */
static inline uint32_t drain_share(weft_job *job, weft_stamp offer, uint32_t index, span share, span units) {
    uint32_t done = 0;
    for (; units.count; units = claim(&job->cursors[index], offer, share)) {
        run_units(job, weft_stamp_units(offer), units);
        done += units.count;
    }
    return done;
}

/* Steals at once, so that tools hear of each thread only once for each launch. */
static uint32_t drain_all_for_tools(weft_job *job, weft_stamp offer, uint32_t index, span units) {
    weft_share_begin(job->launch);
    uint32_t done = drain_share(job, offer, index, share_at(job, offer, index), units);
    for (uint32_t step = 1; step < job->share_count; step++) {
        uint32_t other = (index + step) % job->share_count;
        span share = share_at(job, offer, other);
        done += drain_share(job, offer, other, share, claim(&job->cursors[other], offer, share));
    }
    weft_share_end(job->launch);
    return done;
}

/* Runs what is left of one share. From its first claim until it reports them, the job cannot end. */
static bool run_share(weft_job *job, weft_stamp offer, uint32_t index) {
    uint32_t unit_count = weft_stamp_units(offer);
    span share = share_at(job, offer, index), units = claim(&job->cursors[index], offer, share);
    if (!units.count)
        return false;
    uint32_t done = weft_tools_are_active() && job->launch && job->launch->tool_id
                        ? drain_all_for_tools(job, offer, index, units)
                        : drain_share(job, offer, index, share, units);
    if (atomic_fetch_add_explicit(&job->finished_units, done, memory_order_acq_rel) + done != unit_count)
        return false;
    atomic_store_explicit(&job->finished_units, 0, memory_order_relaxed);
    atomic_store_explicit(&job->offer, without_units(offer), memory_order_relaxed);
    return true;
}

static bool is_on_offer(weft_job *job, weft_stamp offer) {
    return atomic_load_explicit(&job->offer, memory_order_relaxed) == offer;
}

static void give_others_time(weft_job *job, weft_stamp offer) {
    uint64_t end = weft_nanoseconds() + PATIENCE_NANOSECONDS;
    for (unsigned turn = 1; is_on_offer(job, offer); turn++) {
        if (turn % PAUSES_PER_CLOCK_READING == 0 && weft_nanoseconds() >= end)
            return;
        weft_spin_pause();
    }
}

bool weft_job_work(weft_job *job, weft_stamp offer, uint32_t seat, bool is_patient) {
    uint32_t shares = weft_stamp_units(offer) < job->share_count ? weft_stamp_units(offer) : job->share_count;
    if (seat < shares && run_share(job, offer, seat))
        return true;
    if (is_patient)
        give_others_time(job, offer);
    for (uint32_t step = 1; step <= shares; step++) {
        if (!is_on_offer(job, offer))
            return false;
        if (run_share(job, offer, (seat + step) % shares))
            return true;
    }
    atomic_compare_exchange_strong(&job->offer, &offer, without_units(offer));
    return false;
}
