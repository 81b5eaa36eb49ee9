/* The functions of cpu/groups.h for any processor. */
#ifndef WEFT_DETAIL_CPU_BASELINE_GROUPS_H
#define WEFT_DETAIL_CPU_BASELINE_GROUPS_H

enum { WEFT_DETAIL_GROUP = 16 };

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
