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

/* The compilers that are named here have __builtin_shufflevector. */
#if (defined(__AVX2__) || (defined(__aarch64__) && defined(__ARM_NEON))) && \
    (defined(__clang__) || __GNUC__ >= 12)

#if defined(__AVX512F__)
#include "avx512/scan.h"
#elif defined(__AVX2__)
#include "avx2/scan.h"
#else
#include "neon/scan.h"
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
