/** The lowest and the highest of some values. */
#ifndef TRACK_RANGE_H
#define TRACK_RANGE_H

#include <math.h>

typedef struct track_range {
    double low, high;
} track_range;

#define TRACK_EMPTY_RANGE ((track_range){INFINITY, -INFINITY})

static inline void track_range_add(track_range *range, double value) {
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

static inline double track_range_middle(track_range range) {
    return (range.low + range.high) / 2;
}

static inline double track_range_length(track_range range) {
    return range.high - range.low;
}

#endif
