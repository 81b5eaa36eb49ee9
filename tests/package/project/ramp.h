#ifndef RAMP_H
#define RAMP_H

#include <weft/launch.h>
#include <weft/schema.h>

enum { RAMP_ROWS = 1000 };

#define STEPS(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, height)
WEFT_TABLE(steps, STEPS, WEFT_SOA);

#define RAMP(VALUE, POINTER, VIEW) \
    VIEW(steps, steps)             \
    VALUE(uint32_t, slope)
WEFT_DECLARE_KERNEL(ramp, RAMP);

#endif
