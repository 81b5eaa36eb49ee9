/** Comparisons that are one instruction everywhere, because they make no promise about NaN or the sign of
 * zero. */
#ifndef TRACK_ARITHMETIC_H
#define TRACK_ARITHMETIC_H

#include <weft/kernel.h>

/* The floor of `position`, kept within 0 .. count - 1. */
WEFT_FUNCTION int32_t slot_of(float position, int32_t count) {
    const float last = (float)(count - 1);
    const float above_zero = position > 0 ? position : 0;
    return (int32_t)(above_zero < last ? above_zero : last);
}

WEFT_FUNCTION float smaller(float left, float right) {
    return left < right ? left : right;
}

WEFT_FUNCTION float larger(float left, float right) {
    return left > right ? left : right;
}

#endif
