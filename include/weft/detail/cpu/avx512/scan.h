/* The steps of cpu/scan.h on the 16 words of an AVX-512 vector. */
#ifndef WEFT_DETAIL_CPU_AVX512_SCAN_H
#define WEFT_DETAIL_CPU_AVX512_SCAN_H

enum { WEFT_DETAIL_WORDS = 16 };
typedef uint32_t weft_detail_words __attribute__((vector_size(64)));
typedef int weft_detail_signed_words __attribute__((vector_size(64)));

WEFT_FUNCTION weft_detail_words weft_detail_running_sums(weft_detail_words sums) {
    const weft_detail_words zero = {0};
    sums +=
        __builtin_shufflevector(zero, sums, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    sums +=
        __builtin_shufflevector(zero, sums, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29);
    sums +=
        __builtin_shufflevector(zero, sums, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27);
    return sums +
           __builtin_shufflevector(zero, sums, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23);
}

WEFT_FUNCTION weft_detail_words weft_detail_spread_last(weft_detail_words words) {
    return __builtin_shufflevector(words, words, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                   15);
}

WEFT_FUNCTION weft_detail_words weft_detail_load_first(const uint32_t *source, int32_t count) {
    return (weft_detail_words)__builtin_ia32_loaddqusi512_mask(
        (const int *)source, (weft_detail_signed_words){0}, (uint16_t)((1U << count) - 1));
}

WEFT_FUNCTION void weft_detail_store_first(uint32_t *target, weft_detail_words words, int32_t count) {
    __builtin_ia32_storedqusi512_mask((int *)target, (weft_detail_signed_words)words,
                                      (uint16_t)((1U << count) - 1));
}

#endif
