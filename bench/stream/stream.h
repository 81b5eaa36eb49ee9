/* The stream group's kernels. Counts are multiples of 2048, and a grid's sides of STENCIL_GRAIN. */
#ifndef WEFT_BENCH_STREAM_STREAM_H
#define WEFT_BENCH_STREAM_STREAM_H

#include <weft/launch.h>

#define STREAM_SCALAR 0.4
#define STENCIL_WEIGHT 0.2F

enum { STENCIL_GRAIN = 512, HISTOGRAM_BINS = 256, HISTOGRAM_SHIFT = 24 };

#define STREAM(VALUE, POINTER, VIEW) \
    POINTER(double, target)          \
    POINTER(const double, left)      \
    POINTER(const double, right)     \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(stream_copy, STREAM);
WEFT_DECLARE_KERNEL(stream_mul, STREAM);
WEFT_DECLARE_KERNEL(stream_add, STREAM);
WEFT_DECLARE_KERNEL(stream_triad, STREAM);
WEFT_DECLARE_KERNEL(stream_dot, STREAM); /* the target gets a sum for each block */

/* The mean of a cell and its four neighbours. The source has a border of one cell. */
#define STENCIL(VALUE, POINTER, VIEW) \
    POINTER(float, target)            \
    POINTER(const float, source)      \
    VALUE(uint32_t, side)
WEFT_DECLARE_KERNEL(stream_stencil, STENCIL);

/* Adds to `counts` how many words have each top byte. */
#define HISTOGRAM(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, counts)           \
    POINTER(const uint32_t, words)      \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(stream_histogram, HISTOGRAM);

#endif
