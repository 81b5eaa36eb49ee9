/*
 * WEFT_COMPACT and WEFT_EXPAND on a CPU. The expressions are evaluated 16 at a time in a loop of fixed
 * length, which the compiler turns into masked vector code with no scalar tail. Vector types and builtins
 * stand in for <immintrin.h>, which alone takes longer to compile than most kernels.
 */
#ifndef WEFT_DETAIL_CPU_COMPACT_H
#define WEFT_DETAIL_CPU_COMPACT_H

enum { WEFT_DETAIL_GROUP = 16 };

#if defined(__AVX512F__) && defined(__AVX512DQ__)

typedef int32_t weft_detail_group __attribute__((vector_size(64), may_alias));
#define WEFT_DETAIL_RAMP ((weft_detail_group){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    return __builtin_ia32_cvtd2mask512(*(const weft_detail_group *)values != 0);
}

/* Appends start + k for each bit k of `mask`. It may write a whole group, as later loads can be forwarded
 * from such a store. */
WEFT_FUNCTION void weft_detail_put_marked(int32_t *list, uint32_t mask, int32_t start) {
    const weft_detail_group values = WEFT_DETAIL_RAMP + start;
    const weft_detail_group packed = __builtin_ia32_compresssi512_mask(values, values, (uint16_t)mask);
    __builtin_memcpy(list, &packed, sizeof packed);
}

#else

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    uint32_t mask = 0;
#ifdef __SSE2__
    typedef int32_t integers __attribute__((vector_size(16), may_alias));
    typedef float floats __attribute__((vector_size(16)));
    for (int k = 0; k < WEFT_DETAIL_GROUP; k += 4)
        mask |= (uint32_t)__builtin_ia32_movmskps((floats)(*(const integers *)(values + k) != 0)) << k;
#else
    for (int k = 0; k < WEFT_DETAIL_GROUP; k++)
        mask |= (uint32_t)(values[k] != 0) << k;
#endif
    return mask;
}

WEFT_FUNCTION void weft_detail_put_marked(int32_t *list, uint32_t mask, int32_t start) {
    typedef int32_t quartet __attribute__((vector_size(16)));
    static const quartet set_bits[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                       {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                       {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bit_counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    quartet base = (quartet){0} + start;
    _Pragma("GCC unroll 4") for (int k = 0; k < WEFT_DETAIL_GROUP; k += 4, base += 4) {
        const quartet packed = set_bits[mask >> k & 15] + base;
        __builtin_memcpy(list, &packed, sizeof packed);
        list += bit_counts[mask >> k & 15];
    }
}

#endif

/* Appends a range of at most a group, by writing a whole one. */
WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start) {
    _Pragma("GCC unroll 1") for (int32_t k = 0; k < WEFT_DETAIL_GROUP; k++) owners[k] = owner;
    _Pragma("GCC unroll 1") for (uint32_t k = 0; k < WEFT_DETAIL_GROUP; k++) items[k] =
        (int32_t)((uint32_t)start + k);
}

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
            weft_detail_put_range(owners + size, items + size, first + k, starts[k]);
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
                weft_lengths_[weft_lane_] = i < weft_end_ ? (length) : 0;                               \
            }                                                                                           \
            (size) = weft_detail_append_ranges(owners, items, capacity, size, weft_base_, weft_starts_, \
                                               weft_lengths_);                                          \
        }                                                                                               \
    } while (0)

#endif
