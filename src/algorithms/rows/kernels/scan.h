/* Scanning on one lane. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_SCAN_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_SCAN_H

#include "algorithms/rows/kernels/levels.h"

/* Scans at most a run from `before`, and gives its own sum. Unless it `writes`, it only sums. */
WEFT_FUNCTION word scan_run(uint32_t fold, bool writes, WEFT_GLOBAL word *target,
                            const WEFT_GLOBAL word *source, uint32_t count, word before, bool is_inclusive) {
    word sum = 0;
    for (uint64_t i = 0; i < count; i++) {
        const word next = combine(fold, sum, source[i]);
        if (writes)
            target[i] = combine(fold, before, is_inclusive ? next : sum);
        sum = next;
    }
    return sum;
}

/* The same for at most a tile. */
WEFT_FUNCTION word scan_runs(uint32_t fold, bool writes, WEFT_GLOBAL word *target,
                             const WEFT_GLOBAL word *source, uint32_t count, word before, bool is_inclusive) {
    word of_tile = 0;
    for (uint32_t first = 0; first < count;) {
        const word before_runs = combine(fold, before, of_tile);
        word of_runs = 0;
        for (const uint32_t end = weft_min(first + WEFT_RUN_OF_RUNS, count); first < end; first += WEFT_RUN) {
            const word of_run = scan_run(fold, writes, target + first, source + first,
                                         weft_min(end - first, (uint32_t)WEFT_RUN),
                                         combine(fold, before_runs, of_runs), is_inclusive);
            of_runs = combine(fold, of_runs, of_run);
        }
        of_tile = combine(fold, of_tile, of_runs);
    }
    return of_tile;
}

WEFT_FUNCTION void scan_row(const row_arguments *arg, row own) {
    if (own.count <= WEFT_RUN)
        (void)WITH_SUM(arg, scan_run, true, target_of(arg, own), source_of(arg, own), own.count, 0,
                       arg->is_inclusive);
    else
        (void)WITH_SUM(arg, scan_runs, true, target_of(arg, own), source_of(arg, own), own.count, 0,
                       arg->is_inclusive);
}

/* Nothing comes after a row's last tile, so its sum is not needed. */
WEFT_FUNCTION void sum_tile(const row_arguments *arg, tile part) {
    if (!is_last_tile(part))
        ((WEFT_GLOBAL word *)arg->partials)[part.entry] =
            WITH_SUM(arg, scan_runs, false, target_of(arg, part.whole),
                     source_of(arg, part.whole) + part.first, WEFT_SCAN_ROW_TILE, 0, false);
}

WEFT_FUNCTION void scan_tile(const row_arguments *arg, tile part) {
    const word before = sum_before_tile(arg, arg->fold, part);
    (void)WITH_SUM(arg, scan_runs, true, target_of(arg, part.whole) + part.first,
                   source_of(arg, part.whole) + part.first, part.count, before, arg->is_inclusive);
}

#endif
