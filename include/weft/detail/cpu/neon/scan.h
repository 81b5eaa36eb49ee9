/* The steps of cpu/scan.h on the 4 words of a NEON vector. */
#ifndef WEFT_DETAIL_CPU_NEON_SCAN_H
#define WEFT_DETAIL_CPU_NEON_SCAN_H

enum { WEFT_DETAIL_WORDS = 4 };
typedef uint32_t weft_detail_words __attribute__((vector_size(16)));

WEFT_FUNCTION weft_detail_words weft_detail_running_sums(weft_detail_words sums) {
    const weft_detail_words zero = {0};
    sums += __builtin_shufflevector(zero, sums, 3, 4, 5, 6);
    return sums + __builtin_shufflevector(zero, sums, 2, 3, 4, 5);
}

WEFT_FUNCTION weft_detail_words weft_detail_spread_last(weft_detail_words words) {
    return __builtin_shufflevector(words, words, 3, 3, 3, 3);
}

WEFT_FUNCTION weft_detail_words weft_detail_load_first(const uint32_t *source, int32_t count) {
    return (weft_detail_words){count > 0 ? source[0] : 0, count > 1 ? source[1] : 0,
                               count > 2 ? source[2] : 0, count > 3 ? source[3] : 0};
}

WEFT_FUNCTION void weft_detail_store_first(uint32_t *target, weft_detail_words words, int32_t count) {
    _Pragma("GCC unroll 4") for (int32_t k = 0; k < WEFT_DETAIL_WORDS; k++) {
        if (k < count)
            target[k] = words[k];
    }
}

#endif
