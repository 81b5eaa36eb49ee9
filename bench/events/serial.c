/* A launch on the serial device, against a plain call through a pointer. */
#include "events.h"
#include "kernels.h"

#include <weft/weft.h>

enum { REPEATS = 10000 };

static void do_nothing(void) {
}

static void call_indirectly(void *context) {
    (void)context;
    void (*volatile function)(void) = do_nothing;
    for (size_t i = 0; i < REPEATS; i++)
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
    bench_run(&(bench_case){.name = "an empty launch",
                            .ours = launch,
                            .baseline = call_indirectly,
                            .baseline_name = "an indirect call",
                            .check = every_kernel_runs,
                            .operations = REPEATS});
}
