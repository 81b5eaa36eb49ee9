#ifndef WEFT_BENCH_EVENTS_KERNELS_H
#define WEFT_BENCH_EVENTS_KERNELS_H

#include <weft/launch.h>

/* Does nothing, unless it is given a counter for its blocks: then a case is being checked. */
#define EVENTS_EMPTY(VALUE, POINTER, VIEW) POINTER(uint32_t, counter)
WEFT_DECLARE_KERNEL(events_empty, EVENTS_EMPTY);

/* Scrambles each value. */
#define EVENTS_STAGE(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, values)              \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(events_stage, EVENTS_STAGE);

#endif
