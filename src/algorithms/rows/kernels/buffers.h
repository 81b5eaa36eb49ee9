/* Where a row's ranks are kept between the passes of a sort, and how they become the result. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_BUFFERS_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_BUFFERS_H

#include "algorithms/rows/kernels/rows.h"

/* `indices` is NULL where equal keys cannot be told apart. */
typedef struct buffer {
    WEFT_GLOBAL word *ranks;
    WEFT_GLOBAL uint32_t *indices;
} buffer;

/* Each pass moves a row to the other of two buffers, so that the last pass ends in the target. */
WEFT_FUNCTION buffer buffer_of(const row_arguments *arg, row own, uint32_t passes_left) {
    WEFT_GLOBAL uint32_t *indices = passes_left % 2 ? arg->spare_indices : arg->indices;
    const buffer found = {passes_left % 2 ? (WEFT_GLOBAL word *)arg->spare + own.source : target_of(arg, own),
                          indices ? indices + own.source : indices};
    return found;
}

WEFT_FUNCTION uint32_t merges_of(const row_arguments *arg, uint32_t count) {
    return 32 - weft_leading_zeros(tiles_of(arg, count) - 1);
}

/* Two sorted stretches to be merged: from `first` to `middle`, and from there to `end`. */
typedef struct merge_span {
    uint32_t first, middle, end;
} merge_span;

/* The pair that covers `place`, among sorted stretches of `width` and `count` elements in all. */
WEFT_FUNCTION merge_span merge_span_around(uint32_t place, uint32_t width, uint32_t count) {
    const uint32_t first = place & ~(2 * width - 1);
    const merge_span found = {first, weft_min(first + width, count), weft_min(first + 2 * width, count)};
    return found;
}

WEFT_FUNCTION merge_span merge_span_of(const row_arguments *arg, tile part, uint32_t merge) {
    return merge_span_around(part.first, 1U << (arg->tile_bits + merge), part.whole.count);
}

/* The fewest and the most elements of the left stretch that a merge can put before some place. */
typedef struct split_range {
    uint32_t low, high;
} split_range;

WEFT_FUNCTION split_range split_range_of(merge_span both, uint32_t place) {
    const uint32_t done = place - both.first, right_count = both.end - both.middle;
    const split_range range = {done > right_count ? done - right_count : 0,
                               weft_min(done, both.middle - both.first)};
    return range;
}

/* The bits of a rank that the sort looks at. */
WEFT_FUNCTION word key_mask_of(const row_arguments *arg) {
    return ~(word)0 >> (WORD_BITS - arg->key_bits);
}

/* Puts the value that was at `index` of the row at `place`. */
WEFT_FUNCTION void move_value(const row_arguments *arg, row own, uint32_t place, uint32_t index) {
    WEFT_GLOBAL char *target = arg->target_values + (uint64_t)(own.target_values + place) * arg->value_bytes;
    const WEFT_GLOBAL char *source =
        arg->source_values + (uint64_t)(own.source_values + index) * arg->value_bytes;
    if (arg->value_bytes > 0)
        move_element(target, source, arg->value_bytes, arg->value_unit, true);
}

#endif
