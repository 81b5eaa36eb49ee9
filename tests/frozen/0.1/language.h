#ifndef FROZEN_LANGUAGE_H
#define FROZEN_LANGUAGE_H

#include <weft/launch.h>

/* Each kernel asserts what it expects, and counts its last step in `count`. */
#define STEPS(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, count)        \
    VALUE(float, one)
WEFT_DECLARE_KERNEL(ranges, STEPS);
WEFT_DECLARE_KERNEL(atomics, STEPS);
WEFT_DECLARE_KERNEL(numbers, STEPS);
WEFT_DECLARE_KERNEL(collectives, STEPS);

#endif
