/* WEFT_FOR on a CPU. */
#ifndef WEFT_DETAIL_CPU_FOR_H
#define WEFT_DETAIL_CPU_FOR_H

#include "../table/format.h"

/* Where the inner loop stops: with a tiled view at the end of the tile, and otherwise at the end of the
 * share. */
WEFT_FUNCTION weft_index weft_detail_stretch_end(weft_block block, weft_index first, weft_index end) {
    return block.has_tiles ? first + weft_detail_smaller(end - first, WEFT_TILE_ROWS) : end;
}

/*
 * Without a tiled view the outer loop runs once and vanishes. With one, the cursor tells weft_at which tile
 * the index is in (see table/access.h); it is set in the condition so that the compiler sees a plain copy of
 * the index.
 */
#define WEFT_FOR(block, i, count)                                                                       \
    for (weft_index weft_count_##i = WEFT_DETAIL_STEPS(count),                                          \
                    weft_from_##i = weft_detail_share_of(block, weft_count_##i, WEFT_TILE_ROWS).first,  \
                    weft_end_##i = weft_detail_share_of(block, weft_count_##i, WEFT_TILE_ROWS).end;     \
         weft_from_##i < weft_end_##i;                                                                  \
         weft_from_##i = (block).has_tiles ? weft_from_##i + WEFT_TILE_ROWS : weft_end_##i)             \
        WEFT_DETAIL_INDEPENDENT                                                                         \
    for (weft_index i = weft_from_##i, weft_stop_##i = weft_detail_stretch_end(block, i, weft_end_##i), \
                    weft_cursor_first __attribute__((unused)) = (block).has_tiles ? i : 0,              \
                    weft_cursor_row __attribute__((unused)) = 0;                                        \
         (weft_cursor_row = i * (block).has_tiles), i < weft_stop_##i; i++)

#endif
