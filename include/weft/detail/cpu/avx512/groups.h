/* The functions of cpu/groups.h with AVX-512, which compresses a vector and stores it under a mask. */
#ifndef WEFT_DETAIL_CPU_AVX512_GROUPS_H
#define WEFT_DETAIL_CPU_AVX512_GROUPS_H

enum { WEFT_DETAIL_GROUP = 16 };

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

WEFT_FUNCTION void weft_detail_pack(int32_t *list, uint32_t mask, const int32_t *values) {
    weft_detail_group group;
    __builtin_memcpy(&group, values, sizeof group);
    group = __builtin_ia32_compresssi512_mask(group, group, (uint16_t)mask);
    __builtin_memcpy(list, &group, sizeof group);
}

WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start,
                                         int32_t length) {
    const uint16_t mask = (uint16_t)((1U << length) - 1);
    __builtin_ia32_storedqusi512_mask(owners, (weft_detail_group){0} + owner, mask);
    __builtin_ia32_storedqusi512_mask(items, weft_detail_ramp(start), mask);
}

#endif
