#include "events.h"

#include <weft/weft.h>

enum { MANY_THREADS = 16 };

uint32_t *events_counter_create(void) {
    uint32_t *counter = bench_allocate(sizeof *counter);
    BENCH_OK(weft_fill(bench_queue, counter, 0, sizeof *counter));
    bench_wait();
    return counter;
}

bool events_counter_reads(uint32_t *counter, size_t expected) {
    uint32_t count = 0;
    bench_copy(&count, counter, sizeof count);
    bench_free(counter);
    return count == expected;
}

BENCH_GROUP(events, "what launches, records, waits and graphs cost") {
    if (bench_device_is("serial"))
        events_measure_serial();
    if (bench_device_is("threads"))
        events_measure_pool();
    events_measure_patterns(1);
    events_measure_patterns(bench_size(MANY_THREADS, 2));
}
