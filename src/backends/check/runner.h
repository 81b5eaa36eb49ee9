/* Runs a kernel as a hostile GPU might: blocks, and the lanes between two barriers, in a seeded random order.
 */
#ifndef WEFT_BACKENDS_CHECK_RUNNER_H
#define WEFT_BACKENDS_CHECK_RUNNER_H

#include "scopes.h"
#include <weft/launch.h>

typedef struct weft_runner weft_runner;

typedef struct weft_check_launch {
    const weft_kernel *kernel;
    weft_cpu_entry *entry;
    const void *arguments;
    weft_cpu_launch shape;
    weft_check_stamp stamp;
    weft_check_past past;
} weft_check_launch;

/* One thread at a time may use a runner. */
weft_status weft_runner_create(uint64_t seed, weft_runner **runner);
void weft_runner_destroy(weft_runner *runner);

/* Stops at the first mistake that it finds, and fails with the report. */
weft_status weft_runner_run(weft_runner *runner, const weft_check_launch *launch);

/* Says that every launch so far comes before every launch to come. */
void weft_runner_settle(weft_runner *runner);

#endif
