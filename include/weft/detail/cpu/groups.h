/*
 * Appending a group of up to 16 entries to a list, in each instruction set. Nothing else in the list is
 * written. Vector types and builtins stand in for <immintrin.h>, which alone takes longer to compile than
 * most kernels. Lanes that are not stored may pass INT32_MAX, so the sums are unsigned.
 *
 *   weft_detail_nonzero      gives a bit for each value of a group that is not 0
 *   weft_detail_put_marked   appends start + k for each bit k of `mask`
 *   weft_detail_put_range    appends `length` numbers from `start` to `items`, and `owner` to `owners`
 */
#ifndef WEFT_DETAIL_CPU_GROUPS_H
#define WEFT_DETAIL_CPU_GROUPS_H

enum { WEFT_DETAIL_GROUP = 16 };

#if defined(__AVX512F__) && defined(__AVX512DQ__)

typedef int32_t weft_detail_group __attribute__((vector_size(64), may_alias));

WEFT_FUNCTION weft_detail_group weft_detail_ramp(int32_t start) {
    typedef uint32_t words __attribute__((vector_size(64)));
    return (weft_detail_group)((words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} +
                               (uint32_t)start);
}

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    return __builtin_ia32_cvtd2mask512(*(const weft_detail_group *)values != 0);
}

WEFT_FUNCTION void weft_detail_put_marked(int32_t *list, uint32_t mask, int32_t start) {
    const weft_detail_group values = weft_detail_ramp(start);
    __builtin_ia32_storedqusi512_mask(list, __builtin_ia32_compresssi512_mask(values, values, (uint16_t)mask),
                                      (uint16_t)((1U << __builtin_popcount(mask)) - 1));
}

WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start,
                                         int32_t length) {
    const uint16_t mask = (uint16_t)((1U << length) - 1);
    __builtin_ia32_storedqusi512_mask(owners, (weft_detail_group){0} + owner, mask);
    __builtin_ia32_storedqusi512_mask(items, weft_detail_ramp(start), mask);
}

#elif defined(__AVX2__)

typedef int32_t weft_detail_quartet __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t weft_detail_octet __attribute__((vector_size(32), aligned(4), may_alias));

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    typedef float floats __attribute__((vector_size(32)));
    const weft_detail_octet *halves = (const weft_detail_octet *)values;
    return (uint32_t)(__builtin_ia32_movmskps256((floats)(halves[0] != 0)) |
                      __builtin_ia32_movmskps256((floats)(halves[1] != 0)) << 8);
}

WEFT_FUNCTION void weft_detail_put_marked(int32_t *list, uint32_t mask, int32_t start) {
    /* The places of a nibble's bits, less 4, so that an entry's sign also says whether to store it. */
    static const weft_detail_quartet set_bits[] = {
        {0},  {-4},     {-3},     {-4, -3},     {-2},     {-4, -2},     {-3, -2},     {-4, -3, -2},
        {-1}, {-4, -1}, {-3, -1}, {-4, -3, -1}, {-2, -1}, {-4, -2, -1}, {-3, -2, -1}, {-4, -3, -2, -1}};
    typedef uint32_t words __attribute__((vector_size(16)));
    const words base = (words){0} + (uint32_t)start;
    _Pragma("GCC unroll 4") for (int k = 0; k < WEFT_DETAIL_GROUP; k += 4) {
        const weft_detail_quartet places = set_bits[mask >> k & 15];
        __builtin_ia32_maskstored((void *)list, places,
                                  (weft_detail_quartet)((words)(places + (k + 4)) + base));
        list += __builtin_popcount(mask >> k & 15);
    }
}

WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start,
                                         int32_t length) {
    typedef uint32_t words __attribute__((vector_size(32)));
    for (int32_t k = 0; k < length; k += 8) {
        const weft_detail_octet steps = (weft_detail_octet){0, 1, 2, 3, 4, 5, 6, 7} + k;
        __builtin_ia32_maskstored256((void *)(owners + k), steps < length, (weft_detail_octet){0} + owner);
        __builtin_ia32_maskstored256((void *)(items + k), steps < length,
                                     (weft_detail_octet)((words)steps + (uint32_t)start));
    }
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
    for (; mask; mask &= mask - 1)
        *list++ = start + __builtin_ctz(mask);
}

WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start,
                                         int32_t length) {
    for (int32_t k = 0; k < length; k++) {
        owners[k] = owner;
        items[k] = start + k;
    }
}

#endif

#endif
