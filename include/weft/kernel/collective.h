/**
 * Block collectives. Call them from uniform code, in a kernel or a helper; each begins and ends with a
 * barrier, and gives every lane the same result. Results have the same bits on every device and for any
 * number of lanes.
 *
 * Values and keys are 32- or 64-bit integers, floats or doubles. Arrays lie in block-shared or global memory.
 * Counts are int32_t, from 0 to 2^30. The upper-case forms declare the index `i` and take an expression of
 * it, which is evaluated as the body of a lane loop and must have no side effects.
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_COLLECTIVE_H
#define WEFT_KERNEL_COLLECTIVE_H

#include "../detail/keys.h"

#include WEFT_DETAIL_TARGET_HEADER(collective.h)

/** The sum of `value` over `i` below `count`, in the type of `value`. Integers wrap. Floats are added into 32
 * sums by `i % 32`, and those are folded in halves. */
#define WEFT_BLOCK_SUM(block, i, count, value) WEFT_DETAIL_SUM(block, i, count, value)

/** The least and the greatest `value`. -0.0 is below +0.0 and NaNs are left out. With nothing to compare, the
 * result is the type's highest (or lowest) value, which for floats is an infinity. */
#define WEFT_BLOCK_MIN(block, i, count, value) WEFT_DETAIL_EXTREME(block, i, count, value, false)
#define WEFT_BLOCK_MAX(block, i, count, value) WEFT_DETAIL_EXTREME(block, i, count, value, true)

/** Whether `condition` holds for some `i`, and for every `i`. */
#define WEFT_BLOCK_ANY(block, i, count, condition) WEFT_DETAIL_ANY(block, i, count, condition)
#define WEFT_BLOCK_ALL(block, i, count, condition) (!WEFT_DETAIL_ANY(block, i, count, !(condition)))

/** Writes to the int32_t array `indices` the `k` indices with the greatest `key`, greatest first, and returns
 * how many there were: the lesser of `k` and `count`. Of equal keys the lower index comes first; NaNs come
 * last. The time grows with `k` times `count`: for a large `k`, sort. */
#define WEFT_BLOCK_TOP(block, i, count, key, k, indices) WEFT_DETAIL_TOP(block, i, count, key, k, indices)

/** Replace each value by the sum of those before it (exclusive) or up to it (inclusive), and return the
 * total. Integers wrap. Floats are added from left to right, by one lane. */
#define weft_block_exclusive_scan(block, values, count) WEFT_DETAIL_SCAN(block, values, count, false)
#define weft_block_inclusive_scan(block, values, count) WEFT_DETAIL_SCAN(block, values, count, true)

/** Sorts `keys` upwards in place and moves the int32_t `values` with them. Equal keys are ordered by value,
 * so the sort is stable when the values are indices. Floats follow IEEE 754's total order. */
#define weft_block_sort(block, keys, values, count) WEFT_DETAIL_SORT(block, keys, values, count)

#endif
