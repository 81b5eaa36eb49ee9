/* The kernels' bodies where there are no warps: each lane takes one row, or one tile, at a time. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_IN_LANES_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_IN_LANES_H

#include "algorithms/rows/kernels/reduce.h"
#include "algorithms/rows/kernels/scan.h"
#include "algorithms/rows/kernels/sort.h"

/* Defines `name`, which runs `call` for each row `own` that is not long. */
#define DEFINE_FOR_ROWS(name, call)                                                          \
    WEFT_FUNCTION void name(weft_block block, const row_arguments *arg) {                    \
        const uint64_t rows = weft_length_of(arg->count, arg->live);                         \
        WEFT_BLOCKS(block, group, weft_pieces_in(rows, arg->rows_in_group)) {                \
            const uint64_t first = group * arg->rows_in_group;                               \
            WEFT_LANES(block, lane, part_before(rows, first, (int32_t)arg->rows_in_group)) { \
                const uint64_t number = first + lane;                                        \
                row own;                                                                     \
                if (take_row(block, arg, number, &own))                                      \
                    call;                                                                    \
            }                                                                                \
        }                                                                                    \
    }

#define DEFINE_FOR_TILES(name, function)                                                       \
    WEFT_FUNCTION void name(weft_block block, const row_arguments *arg) {                      \
        const uint32_t tiles = listed_tiles(arg);                                              \
        WEFT_BLOCKS(block, group, weft_pieces_in(tiles, arg->tiles_in_block)) {                \
            const uint64_t first = group * arg->tiles_in_block;                                \
            WEFT_LANES(block, lane, part_before(tiles, first, (int32_t)arg->tiles_in_block)) { \
                function(arg, find_tile(arg, (uint32_t)(first + lane)));                       \
            }                                                                                  \
        }                                                                                      \
    }

DEFINE_FOR_ROWS(reduce_rows, reduce_row(arg, number, own))
DEFINE_FOR_TILES(reduce_tiles, reduce_tile)

DEFINE_FOR_ROWS(scan_rows, scan_row(arg, own))
DEFINE_FOR_TILES(sum_tiles, sum_tile)
DEFINE_FOR_TILES(scan_tiles, scan_tile)

DEFINE_FOR_ROWS(sort_rows, sort_row(arg, own))
DEFINE_FOR_TILES(sort_tiles, sort_tile)
DEFINE_FOR_TILES(merge_tiles, merge_tile)

#endif
