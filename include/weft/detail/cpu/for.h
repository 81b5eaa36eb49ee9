/* WEFT_FOR on a CPU. */
#ifndef WEFT_DETAIL_CPU_FOR_H
#define WEFT_DETAIL_CPU_FOR_H

#include "../table/format.h"

/*
 * With a tiled view, a block's share is taken in two passes: the whole tiles, and then the rest. The compiler
 * makes a copy of the body for each, and so knows the length of the first's loop. A loop of unknown length
 * would cost as much in tests as a narrow tile does in work. Any other kernel has one pass of one stretch,
 * and the outer loops vanish.
 */
WEFT_FUNCTION bool weft_detail_has_stretch(unsigned passes_left, weft_index first, weft_index end) {
    return passes_left == 2 ? end - first >= WEFT_TILE_ROWS : first < end;
}

WEFT_FUNCTION weft_index weft_detail_stretch_rows(unsigned passes_left, weft_index first, weft_index end) {
    /* Said outright, the constant would have gcc unroll the loop before the vectoriser has seen it. */
    return passes_left == 2 ? weft_detail_smaller(end - first, WEFT_TILE_ROWS) : end - first;
}

/* clang would warn of a body that is too long to copy, so it is left to choose. */
#ifdef __clang__
#define WEFT_DETAIL_COPY_PASSES
#else
#define WEFT_DETAIL_COPY_PASSES WEFT_UNROLL
#endif

/*
 * The cursor tells weft_at which tile the index is in (see table/access.h). It is set in the condition, so
 * that the compiler sees a plain copy of the index.
 */
#define WEFT_FOR(block, i, count)                                                                      \
    WEFT_DETAIL_COPY_PASSES                                                                            \
    for (weft_index weft_count_##i = WEFT_DETAIL_STEPS(count),                                         \
                    weft_from_##i = weft_detail_share_of(block, weft_count_##i, WEFT_TILE_ROWS).first, \
                    weft_end_##i = weft_detail_share_of(block, weft_count_##i, WEFT_TILE_ROWS).end,    \
                    weft_passes_##i = 1 + (block).has_tiles;                                           \
         weft_passes_##i > 0; weft_passes_##i--)                                                       \
        for (; weft_detail_has_stretch((unsigned)weft_passes_##i, weft_from_##i, weft_end_##i);        \
             weft_from_##i = weft_passes_##i == 2 ? weft_from_##i + WEFT_TILE_ROWS : weft_end_##i)     \
            WEFT_DETAIL_INDEPENDENT                                                                    \
    for (weft_index                                                                                    \
             i = weft_from_##i,                                                                        \
             weft_stop_##i = i + weft_detail_stretch_rows((unsigned)weft_passes_##i, i, weft_end_##i), \
             weft_cursor_first __attribute__((unused)) = (block).has_tiles ? i : 0,                    \
             weft_cursor_row __attribute__((unused)) = 0;                                              \
         (weft_cursor_row = i * (block).has_tiles), i != weft_stop_##i; i++)

#endif
