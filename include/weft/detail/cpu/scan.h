/* A block's scan on a CPU. 32-bit integers are scanned a vector at a time, with a masked last vector. */
#ifndef WEFT_DETAIL_CPU_SCAN_H
#define WEFT_DETAIL_CPU_SCAN_H

#define WEFT_DETAIL_DEFINE_PLAIN_SCAN(type)                                                    \
    WEFT_FUNCTION type weft_detail_scan_##type(type values[], int32_t count, bool inclusive) { \
        type sum = 0;                                                                          \
        for (int32_t i = 0; i < count; i++) {                                                  \
            const type next = WEFT_DETAIL_ADD(sum, values[i]);                                 \
            values[i] = inclusive ? next : sum;                                                \
            sum = next;                                                                        \
        }                                                                                      \
        return sum;                                                                            \
    }

WEFT_DETAIL_DEFINE_PLAIN_SCAN(int64_t)
WEFT_DETAIL_DEFINE_PLAIN_SCAN(uint64_t)
WEFT_DETAIL_DEFINE_PLAIN_SCAN(float)
WEFT_DETAIL_DEFINE_PLAIN_SCAN(double)

#if defined(__AVX2__) && (defined(__clang__) || __GNUC__ >= 12) /* for __builtin_shufflevector */

#ifdef __AVX512F__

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

#else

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

WEFT_FUNCTION uint32_t weft_detail_scan_uint32_t(uint32_t *values, int32_t count, bool inclusive) {
    weft_detail_words carry = {0};
    for (; count > WEFT_DETAIL_WORDS; count -= WEFT_DETAIL_WORDS, values += WEFT_DETAIL_WORDS) {
        weft_detail_words own;
        __builtin_memcpy(&own, values, sizeof own);
        const weft_detail_words sums = weft_detail_running_sums(own);
        const weft_detail_words scanned = carry + (inclusive ? sums : sums - own);
        __builtin_memcpy(values, &scanned, sizeof scanned);
        carry += weft_detail_spread_last(sums);
    }
    count = count < 0 ? 0 : count;
    const weft_detail_words own = weft_detail_load_first(values, count);
    const weft_detail_words sums = carry + weft_detail_running_sums(own);
    weft_detail_store_first(values, inclusive ? sums : sums - own, count);
    return sums[WEFT_DETAIL_WORDS - 1];
}

#else
WEFT_DETAIL_DEFINE_PLAIN_SCAN(uint32_t)
#endif

WEFT_FUNCTION int32_t weft_detail_scan_int32_t(int32_t *values, int32_t count, bool inclusive) {
    return (int32_t)weft_detail_scan_uint32_t((uint32_t *)values, count, inclusive);
}

#define WEFT_DETAIL_SCAN(block, values, count, inclusive) \
    ((void)(block), WEFT_DETAIL_PICK(weft_detail_scan, *(values))(values, (int32_t)(count), inclusive))

#endif
