#ifndef WEFT_BENCH_TOOLS_NOTHING_H
#define WEFT_BENCH_TOOLS_NOTHING_H

#include <weft/launch.h>

/* Does nothing, unless it is given somewhere to leave a 1. */
#define TOOLS_NOTHING(VALUE, POINTER, VIEW) POINTER(uint32_t, proof)
WEFT_DECLARE_KERNEL(tools_nothing, TOOLS_NOTHING);

#endif
