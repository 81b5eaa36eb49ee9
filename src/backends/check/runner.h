/*
 * Runs a kernel as a hostile GPU might: blocks, and the lanes between two barriers, in a seeded random order.
 *
 * Where the kernel was compiled to be watched, a rehearsal comes first, and is undone. It runs the code that
 * has the GPU's WEFT_TUNE values, with blocks and lanes in the opposite order. So of any two lanes each runs
 * first once, and a mistake that only one of the orders brings about is found whatever the seed.
 */
#ifndef WEFT_BACKENDS_CHECK_RUNNER_H
#define WEFT_BACKENDS_CHECK_RUNNER_H

#include "watch/watch.h"

typedef struct weft_runner weft_runner;

typedef struct weft_check_settings {
    uint64_t seed;
    bool watches_accesses;
} weft_check_settings;

/* One thread at a time may use a runner. The watch must outlive it. */
weft_status weft_runner_create(weft_check_settings settings, weft_watch *watch, weft_runner **runner);
void weft_runner_destroy(weft_runner *runner);

/*
 * Runs a launch that began at `time`. It stops at the first mistake that it finds, and fails with the report.
 * `may_be_race` is set if that is a read of memory which a launch that has not run yet may be about to write.
 */
weft_status weft_runner_run(weft_runner *runner, const weft_check_work *work, uint64_t time,
                            bool *may_be_race);

/* Says that every launch so far comes before every launch to come. */
void weft_runner_settle(weft_runner *runner);

#endif
