/**
 * The numbers in which charges are summed: doubles, so that a long cluster loses no digits. Many OpenCL
 * devices have no double, so there the same bits are worked out in integers.
 */
#ifndef TRACK_CLUSTERS_WIDE_H
#define TRACK_CLUSTERS_WIDE_H

#include <weft/kernel.h>

#ifdef WEFT_TARGET_OPENCL

#include "track/base/soft_double.h"

typedef soft_double wide;
#define widen soft_from_float
#define widen_channel(channel) soft_rounded(channel, 0, 0)
#define narrow soft_to_float
#define wide_add soft_add
#define wide_multiply soft_multiply
#define wide_reciprocal soft_reciprocal

#else

typedef double wide;
#define widen(value) ((double)(value))
#define widen_channel(channel) ((double)(channel))
#define narrow(value) ((float)(value))
#define wide_add(first, second) ((first) + (second))
#define wide_multiply(first, second) ((first) * (second))
#define wide_reciprocal(value) (1 / (value))

#endif

#endif
