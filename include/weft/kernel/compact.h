/**
 * Block collectives that build lists of int32_t, in block-shared or global memory. Both are statements for
 * uniform code, and begin and end with a barrier. Their expressions are evaluated as the body of a lane loop,
 * at least once for each index, and have no side effects. Entries past `capacity` are counted but not
 * written.
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_COMPACT_H
#define WEFT_KERNEL_COMPACT_H

#include WEFT_DETAIL_TARGET_HEADER(compact.h)

/**
 * Appends, in order, each `i` from `first` up to `end` for which `keep` holds to `list`, whose length is the
 * uniform int32_t variable `size`.
 */
#define WEFT_COMPACT(block, i, first, end, keep, list, capacity, size) \
    WEFT_DETAIL_COMPACT(block, i, first, end, keep, list, capacity, size)

/**
 * Flattens ranges. For each `i` from `first` up to `end`, in order, appends the `length` numbers from `start`
 * on to `items`, and `i` as often to `owners`. The length of both is the uniform int32_t variable `size`. A
 * negative `length` is taken as 0.
 */
#define WEFT_EXPAND(block, i, first, end, start, length, owners, items, capacity, size) \
    WEFT_DETAIL_EXPAND(block, i, first, end, start, length, owners, items, capacity, size)

#endif
