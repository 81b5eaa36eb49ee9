/* The functions of cpu/groups.h with NEON, which has no masked stores. */
#ifndef WEFT_DETAIL_CPU_NEON_GROUPS_H
#define WEFT_DETAIL_CPU_NEON_GROUPS_H

enum { WEFT_DETAIL_GROUP = 16 };

typedef uint32_t weft_detail_quartet __attribute__((vector_size(16), aligned(4), may_alias));

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    weft_detail_quartet bits = {0};
    _Pragma("GCC unroll 4") for (int k = 0; k < WEFT_DETAIL_GROUP; k += 4) bits |=
        (weft_detail_quartet)(*(const weft_detail_quartet *)(values + k) != 0) &
        (weft_detail_quartet){1, 2, 4, 8} << k;
    __asm__("addv %s0, %0.4s" : "+w"(bits)); /* adds the four words into the first */
    return bits[0];
}

WEFT_FUNCTION void weft_detail_put_marked(int32_t *list, uint32_t mask, int32_t start) {
    static const weft_detail_quartet set_bits[] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const int32_t *end = list + __builtin_popcount(mask);
    uint32_t base = (uint32_t)start;
    /* A whole vector is stored only while later entries will replace what it has too many. */
    for (; end - list >= 4; mask >>= 4, base += 4) {
        *(weft_detail_quartet *)list = set_bits[mask & 15] + base;
        list += 0x4332322132212110U >> (mask & 15) * 4 & 15; /* the counts of ones in 15 down to 0 */
    }
    for (; mask; mask &= mask - 1)
        *list++ = (int32_t)(base + (uint32_t)__builtin_ctz(mask));
}

WEFT_FUNCTION void weft_detail_put_range(int32_t *owners, int32_t *items, int32_t owner, int32_t start,
                                         int32_t length) {
    int32_t k = 0;
    for (; k + 4 <= length; k += 4) {
        *(weft_detail_quartet *)(owners + k) = (weft_detail_quartet){0} + (uint32_t)owner;
        *(weft_detail_quartet *)(items + k) = (weft_detail_quartet){0, 1, 2, 3} + (uint32_t)(start + k);
    }
    for (; k < length; k++) {
        owners[k] = owner;
        items[k] = start + k;
    }
}

#endif
