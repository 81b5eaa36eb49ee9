/* The functions of cpu/groups.h with AVX2, which stores under a mask. */
#ifndef WEFT_DETAIL_CPU_AVX2_GROUPS_H
#define WEFT_DETAIL_CPU_AVX2_GROUPS_H

typedef int32_t weft_detail_quartet __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t weft_detail_octet __attribute__((vector_size(32), aligned(4), may_alias));

WEFT_FUNCTION uint32_t weft_detail_nonzero(const int32_t *values) {
    typedef float floats __attribute__((vector_size(32)));
    const weft_detail_octet *halves = (const weft_detail_octet *)values;
    return (uint32_t)(__builtin_ia32_movmskps256((floats)(halves[0] != 0)) |
                      __builtin_ia32_movmskps256((floats)(halves[1] != 0)) << 8);
}

/* The places of the set bits of a byte, lowest first, each in a byte. The bytes after them are below 8. */
WEFT_FUNCTION uint64_t weft_detail_set_bits(uint32_t byte) {
#define WEFT_DETAIL_AFTER_EACH_NIBBLE(high)                                                           \
    0x0 | (high) << 0, 0x0 | (high) << 8, 0x1 | (high) << 8, 0x100 | (high) << 16, 0x2 | (high) << 8, \
        0x200 | (high) << 16, 0x201 | (high) << 16, 0x20100 | (high) << 24, 0x3 | (high) << 8,        \
        0x300 | (high) << 16, 0x301 | (high) << 16, 0x30100 | (high) << 24, 0x302 | (high) << 16,     \
        0x30200 | (high) << 24, 0x30201 | (high) << 24, 0x3020100 | (high) << 32
    static const uint64_t places[256] = {WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040404)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040404)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040405)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040504)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040406)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040604)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040605)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04060504)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040407)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040704)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040705)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04070504)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04040706)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04070604)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x04070605)),
                                         WEFT_DETAIL_AFTER_EACH_NIBBLE(UINT64_C(0x07060504))};
#undef WEFT_DETAIL_AFTER_EACH_NIBBLE
    return places[byte];
}

WEFT_FUNCTION weft_detail_octet weft_detail_widen(uint64_t bytes) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    weft_detail_octet words;
    __asm__("vpmovzxbd %1, %0"
            : "=x"(words)
            : "x"((pair){bytes})); /* gcc and clang share no builtin for it */
    return words;
}

WEFT_FUNCTION void weft_detail_pack(int32_t *list, uint32_t mask, const int32_t *values) {
    _Pragma("GCC unroll 2") for (int k = 0; k < WEFT_DETAIL_GROUP; k += 8) {
        *(weft_detail_octet *)list =
            __builtin_ia32_permvarsi256(*(const weft_detail_octet *)(values + k),
                                        weft_detail_widen(weft_detail_set_bits(mask >> k & 255)));
        list += __builtin_popcount(mask >> k & 255);
    }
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

#endif
