/* Scans in two passes: sum the parts, then scan each from the sum of those before it. */
#ifndef WEFT_ALGORITHMS_KERNELS_SCAN_H
#define WEFT_ALGORITHMS_KERNELS_SCAN_H

#include "algorithms/kernels/words.h"

/* Integers: a strip for each block. scan_batch goes on from `sum`, and returns the new one. */

#if LANES_ARE_A_LOOP

enum { SCAN_BATCH = 256 };
typedef weft_no_shared scan_shared;

/* A block's scan works in place, and the copies to and fro would keep loads and stores from overlapping. */
WEFT_FUNCTION word scan_batch(weft_block block, scan_shared *shared, word *target, const word *source,
                              int32_t count, word sum, word excluded) {
    (void)block, (void)shared;
#if defined(__AVX2__) && !defined(__clang__) && __GNUC__ >= 10
#pragma omp simd reduction(inscan, + : sum)
    for (int32_t i = 0; i < count; i++) {
        sum += source[i];
#pragma omp scan inclusive(sum)
        target[i] = sum - (source[i] & excluded);
    }
#else
    for (int32_t i = 0; i < count; i++) {
        sum += source[i];
        target[i] = sum - (source[i] & excluded);
    }
#endif
    return sum;
}

#else

enum { SCAN_BATCH = 2048 };

typedef struct scan_shared {
    word sums[SCAN_BATCH];
} scan_shared;

WEFT_FUNCTION word scan_batch(weft_block block, WEFT_SHARED scan_shared *shared, WEFT_GLOBAL word *target,
                              const WEFT_GLOBAL word *source, int32_t count, word sum, word excluded) {
    WEFT_LANES(block, i, count) {
        shared->sums[i] = source[i];
    }
    const word of_batch = weft_block_inclusive_scan(block, shared->sums, count);
    WEFT_LANES(block, i, count) {
        target[i] = sum + shared->sums[i] - (source[i] & excluded);
    }
    weft_barrier(block);
    return sum + of_batch;
}

#endif

WORD_KERNEL(weft_sum_strips, WEFT_DEFAULT_LANES, weft_no_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    word sum = 0;
    for (uint64_t first = strip.first; first < strip.end; first += COLLECTIVE_LIMIT) {
        const WEFT_GLOBAL word *values = (const WEFT_GLOBAL word *)arg.source + first;
        sum += WEFT_BLOCK_SUM(block, i, part_before(strip.end, first, COLLECTIVE_LIMIT), values[i]);
    }
    WEFT_ONCE(block) {
        ((WEFT_GLOBAL word *)arg.partials)[weft_block_index(block)] = sum;
    }
}

WORD_KERNEL(weft_scan_strips, WEFT_DEFAULT_LANES, scan_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    word carry =
        WEFT_BLOCK_SUM(block, i, weft_block_index(block), ((const WEFT_GLOBAL word *)arg.partials)[i]);
    const word excluded =
        arg.is_inclusive ? 0 : ~(word)0; /* the bits of an element that its sum leaves out */
    for (uint64_t first = strip.first; first < strip.end; first += SCAN_BATCH)
        carry = scan_batch(block, shared, (WEFT_GLOBAL word *)arg.target + first,
                           (const WEFT_GLOBAL word *)arg.source + first,
                           part_before(strip.end, first, SCAN_BATCH), carry, excluded);
    if (arg.total && is_last_block(block)) {
        WEFT_ONCE(block) {
            *(WEFT_GLOBAL word *)arg.total = carry;
        }
    }
}

/* Floats: a run of fixed length for each lane, so that the order of additions is the same everywhere. */

WEFT_FUNCTION uint64_t length_at_level(uint64_t length, uint32_t level) {
    return length == 0 ? 0 : ((length - 1) >> (level * WEFT_RUN_BITS)) + 1;
}

WORD_KERNEL(weft_sum_runs, WEFT_DEFAULT_LANES, weft_no_shared) {
    const uint64_t length = length_at_level(weft_length_of(arg.count, arg.live), arg.level);
    WEFT_FOR(block, run, weft_pieces_in(length, WEFT_RUN)) {
        const WEFT_GLOBAL real *source = (const WEFT_GLOBAL real *)arg.source + run * WEFT_RUN;
        real sum = 0;
        for (int32_t i = 0, count = part_before(length, run * WEFT_RUN, WEFT_RUN); i < count; i++)
            sum += source[i];
        ((WEFT_GLOBAL real *)arg.partials)[run] = sum;
    }
}

WORD_KERNEL(weft_scan_runs, WEFT_DEFAULT_LANES, weft_no_shared) {
    const uint64_t length = length_at_level(weft_length_of(arg.count, arg.live), arg.level);
    const uint64_t runs = weft_max(weft_pieces_in(length, WEFT_RUN), 1U); /* an empty one writes the total */
    WEFT_FOR(block, run, runs) {
        const real before = run > 0 ? ((const WEFT_GLOBAL real *)arg.partials)[run] : 0;
        real sum = 0;
        for (uint64_t i = run * WEFT_RUN, end = weft_min(i + WEFT_RUN, length); i < end; i++) {
            const real next = sum + ((const WEFT_GLOBAL real *)arg.source)[i];
            ((WEFT_GLOBAL real *)arg.target)[i] = before + (arg.is_inclusive ? next : sum);
            sum = next;
        }
        if (arg.total && run + 1 == runs)
            *(WEFT_GLOBAL real *)arg.total = before + sum;
    }
}

#endif
