/* A launch on the serial device, against plain calls through a pointer. */
#include "events.h"
#include "kernels.h"

#include <weft/weft.h>

enum { REPEATS = 10000, CALLS_PER_LAUNCH = 20 };

static void do_nothing(void) {
}

static void call_indirectly(void *context) {
    (void)context;
    void (*volatile function)(void) = do_nothing;
    for (size_t i = 0; i < REPEATS * CALLS_PER_LAUNCH; i++)
        function();
}

static void launch(void *counter) {
    for (size_t i = 0; i < REPEATS; i++)
        BENCH_OK(WEFT_LAUNCH(bench_queue, events_empty, weft_blocks(1), .counter = counter));
}

static bool every_kernel_runs(void *context) {
    (void)context;
    uint32_t *counter = events_counter_create();
    launch(counter);
    return events_counter_reads(counter, REPEATS);
}

void events_measure_serial(void) {
    bench_run(&(bench_case){.name = "launch against calls",
                            .ours = launch,
                            .baseline = call_indirectly,
                            .baseline_name = "20 indirect calls",
                            .check = every_kernel_runs,
                            .operations = REPEATS,
                            .target = 1});
}
