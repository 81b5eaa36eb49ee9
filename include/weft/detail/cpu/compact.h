/*
 * WEFT_COMPACT and WEFT_EXPAND on a CPU. The expressions are evaluated 16 at a time in a loop of fixed
 * length, which the compiler turns into masked vector code with no scalar tail.
 */
#ifndef WEFT_DETAIL_CPU_COMPACT_H
#define WEFT_DETAIL_CPU_COMPACT_H

#include "groups.h"

WEFT_FUNCTION int32_t weft_detail_append_marked(int32_t *list, int32_t capacity, int32_t size, int32_t start,
                                                const int32_t *flags) {
    uint32_t mask = weft_detail_nonzero(flags);
    if (__builtin_expect(size + WEFT_DETAIL_GROUP <= capacity, 1)) {
        weft_detail_put_marked(list + size, mask, start);
        return size + __builtin_popcount(mask);
    }
    for (; mask; mask &= mask - 1, size++) {
        if (size < capacity)
            list[size] = start + __builtin_ctz(mask);
    }
    return size;
}

WEFT_FUNCTION int32_t weft_detail_append_ranges(int32_t *owners, int32_t *items, int32_t capacity,
                                                int32_t size, int32_t first, const int32_t *starts,
                                                const int32_t *lengths) {
    for (uint32_t mask = weft_detail_nonzero(lengths); mask; mask &= mask - 1) {
        const int k = __builtin_ctz(mask);
        if (__builtin_expect(lengths[k] <= WEFT_DETAIL_GROUP && size + WEFT_DETAIL_GROUP <= capacity, 1)) {
            weft_detail_put_range(owners + size, items + size, first + k, starts[k], lengths[k]);
        } else {
            for (int32_t step = 0; step < lengths[k] && size + step < capacity; step++) {
                owners[size + step] = first + k;
                items[size + step] = starts[k] + step;
            }
        }
        size += lengths[k];
    }
    return size;
}

/* Unrolled, the group's loop would not be vectorised. */
#define WEFT_DETAIL_EACH_IN_GROUP \
    WEFT_DETAIL_INDEPENDENT       \
    _Pragma("GCC unroll 1") for (int32_t weft_lane_ = 0; weft_lane_ < WEFT_DETAIL_GROUP; weft_lane_++)

#define WEFT_DETAIL_EACH_GROUP(block, first, end)                                                  \
    for (int32_t weft_base_ = ((void)(block), (first)), weft_end_ = (end); weft_base_ < weft_end_; \
         weft_base_ += WEFT_DETAIL_GROUP)

#define WEFT_DETAIL_COMPACT(block, i, first, end, keep, list, capacity, size)                  \
    do {                                                                                       \
        WEFT_DETAIL_EACH_GROUP(block, first, end) {                                            \
            _Alignas(64) int32_t weft_flags_[WEFT_DETAIL_GROUP];                               \
            WEFT_DETAIL_EACH_IN_GROUP {                                                        \
                const int32_t i = weft_base_ + weft_lane_;                                     \
                weft_flags_[weft_lane_] = i < weft_end_ && (keep);                             \
            }                                                                                  \
            (size) = weft_detail_append_marked(list, capacity, size, weft_base_, weft_flags_); \
        }                                                                                      \
    } while (0)

#define WEFT_DETAIL_EXPAND(block, i, first, end, start, length, owners, items, capacity, size)          \
    do {                                                                                                \
        WEFT_DETAIL_EACH_GROUP(block, first, end) {                                                     \
            _Alignas(64) int32_t weft_starts_[WEFT_DETAIL_GROUP];                                       \
            _Alignas(64) int32_t weft_lengths_[WEFT_DETAIL_GROUP];                                      \
            WEFT_DETAIL_EACH_IN_GROUP {                                                                 \
                const int32_t i = weft_base_ + weft_lane_;                                              \
                weft_starts_[weft_lane_] = i < weft_end_ ? (start) : 0;                                 \
                weft_lengths_[weft_lane_] = i < weft_end_ ? weft_max((int32_t)(length), 0) : 0;         \
            }                                                                                           \
            (size) = weft_detail_append_ranges(owners, items, capacity, size, weft_base_, weft_starts_, \
                                               weft_lengths_);                                          \
        }                                                                                               \
    } while (0)

#endif
