/*
 * A row is scanned with the additions in the order of kernels/scan.h. There, elements are summed in runs, the
 * runs' sums in runs of their own, and so on; a result is made of what comes before it at each level, added
 * from the top level down. A tile is three levels deep, and this file adds the levels above.
 */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_LEVELS_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_LEVELS_H

#include "algorithms/rows/kernels/rows.h"

/* Enough for a row of 2^31 elements. */
enum { TILE_LEVELS = 4 };

WEFT_FUNCTION word sum_before_tile(const row_arguments *arg, uint32_t fold, tile part) {
    const WEFT_GLOBAL word *of_tiles = (const WEFT_GLOBAL word *)arg->partials + (part.entry - part.number);
    word sums[TILE_LEVELS] = {0}, before = 0;
    for (uint32_t done = 1; done <= part.number; done++) {
        sums[0] = combine(fold, sums[0], of_tiles[done - 1]);
        WEFT_UNROLL
        for (int level = 1; level < TILE_LEVELS; level++) {
            if (done % (1U << level * WEFT_RUN_BITS) == 0) {
                sums[level] = combine(fold, sums[level], sums[level - 1]);
                sums[level - 1] = 0;
            }
        }
    }
    WEFT_UNROLL
    for (int level = TILE_LEVELS - 1; level >= 0; level--)
        before = combine(fold, before, sums[level]);
    return before;
}

/* Calls a function whose first parameter is the fold, with that as a constant. */
#define WITH_SUM(arg, function, ...)                                               \
    ((arg)->fold == WEFT_FOLD_REAL_SUM ? function(WEFT_FOLD_REAL_SUM, __VA_ARGS__) \
                                       : function(WEFT_FOLD_INTEGER_SUM, __VA_ARGS__))

#endif
