/**
 * The numbers in which charges are summed: doubles, so that a long cluster loses no digits. Some OpenCL
 * devices have no double, so there the same bits are worked out in integers.
 */
#ifndef TRACK_CLUSTERS_WIDE_H
#define TRACK_CLUSTERS_WIDE_H

#include "track/base/soft_double.h"

#include <weft/kernel.h>

typedef WEFT_IF_DOUBLE(double, soft_double) wide;

WEFT_FUNCTION wide widen(float value) {
    return WEFT_IF_DOUBLE(value, soft_from_float(value));
}

WEFT_FUNCTION wide widen_channel(uint32_t channel) {
    return WEFT_IF_DOUBLE(channel, soft_rounded(channel, 0, 0));
}

WEFT_FUNCTION float narrow(wide value) {
    return WEFT_IF_DOUBLE((float)value, soft_to_float(value));
}

WEFT_FUNCTION wide wide_add(wide first, wide second) {
    return WEFT_IF_DOUBLE(first + second, soft_add(first, second));
}

WEFT_FUNCTION wide wide_multiply(wide first, wide second) {
    return WEFT_IF_DOUBLE(first * second, soft_multiply(first, second));
}

WEFT_FUNCTION wide wide_reciprocal(wide value) {
    return WEFT_IF_DOUBLE(1 / value, soft_reciprocal(value));
}

#endif
