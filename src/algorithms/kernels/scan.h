/* Scans in two passes: sum the parts, then scan each from the sum of those before it. */
#ifndef WEFT_ALGORITHMS_KERNELS_SCAN_H
#define WEFT_ALGORITHMS_KERNELS_SCAN_H

#include "algorithms/kernels/words.h"

/* Integers: a strip for each block. A CPU's batch is short, so that its loads and stores overlap. */

enum { SCAN_BATCH = WEFT_TUNE(256, 2048) };

typedef struct scan_shared {
    word sums[SCAN_BATCH];
} scan_shared;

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
    const word own_share = arg.is_inclusive ? ~(word)0 : 0;
    for (uint64_t first = strip.first; first < strip.end; first += SCAN_BATCH) {
        const int32_t count = part_before(strip.end, first, SCAN_BATCH);
        const WEFT_GLOBAL word *source = (const WEFT_GLOBAL word *)arg.source + first;
        WEFT_GLOBAL word *target = (WEFT_GLOBAL word *)arg.target + first;
        WEFT_LANES(block, i, count) {
            shared->sums[i] = source[i] + (i == 0 ? carry : 0);
        }
        carry = weft_block_inclusive_scan(block, shared->sums, count);
        WEFT_LANES(block, i, count) {
            target[i] = shared->sums[i] - (source[i] & ~own_share);
        }
        weft_barrier(block);
    }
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
