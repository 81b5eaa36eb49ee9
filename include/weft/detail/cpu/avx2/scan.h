/* The steps of cpu/scan.h on the 8 words of an AVX2 vector. */
#ifndef WEFT_DETAIL_CPU_AVX2_SCAN_H
#define WEFT_DETAIL_CPU_AVX2_SCAN_H

enum { WEFT_DETAIL_WORDS = 8 };
typedef uint32_t weft_detail_words __attribute__((vector_size(32)));
typedef int weft_detail_signed_words __attribute__((vector_size(32)));

WEFT_FUNCTION weft_detail_words weft_detail_running_sums(weft_detail_words sums) {
    const weft_detail_words zero = {0};
    sums += __builtin_shufflevector(zero, sums, 3, 8, 9, 10, 7, 12, 13, 14);
    sums += __builtin_shufflevector(zero, sums, 2, 3, 8, 9, 6, 7, 12, 13);
    sums += __builtin_shufflevector(sums, sums, 3, 3, 3, 3, 3, 3, 3, 3) &
            (weft_detail_words){0, 0, 0, 0, ~0U, ~0U, ~0U, ~0U};
    return sums;
}

WEFT_FUNCTION weft_detail_words weft_detail_spread_last(weft_detail_words words) {
    return __builtin_shufflevector(words, words, 7, 7, 7, 7, 7, 7, 7, 7);
}

WEFT_FUNCTION weft_detail_signed_words weft_detail_mask_first(int32_t count) {
    return (weft_detail_signed_words){0, 1, 2, 3, 4, 5, 6, 7} < count;
}

WEFT_FUNCTION weft_detail_words weft_detail_load_first(const uint32_t *source, int32_t count) {
    return (weft_detail_words)__builtin_ia32_maskloadd256((const void *)source,
                                                          weft_detail_mask_first(count));
}

WEFT_FUNCTION void weft_detail_store_first(uint32_t *target, weft_detail_words words, int32_t count) {
    __builtin_ia32_maskstored256((void *)target, weft_detail_mask_first(count),
                                 (weft_detail_signed_words)words);
}

#endif
