/*
 * On CUDA a warp takes a group of rows, one for each lane. A lane deals with a short row alone, and the whole
 * warp goes through the others one after another. A block takes a tile.
 */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_GROUPS_H
#define WEFT_ALGORITHMS_ROWS_CUDA_GROUPS_H

#include "algorithms/cuda/tiles.h"
#include "algorithms/rows/kernels/rows.h"

enum { ROW_WARPS = WEFT_ROW_LANES / WARP };

/* `first` is the number of the group's first row. */
#define FOR_GROUPS(block, arg, first)                                                             \
    for (uint64_t warps = (block).lanes / WARP, rows = weft_length_of((arg)->count, (arg)->live), \
                  first = (blockIdx.x * warps + warp_in_block()) * (arg)->rows_in_group;          \
         first < rows; first += gridDim.x * warps * (arg)->rows_in_group)

#define FOR_TILES(arg, entry) \
    for (uint32_t entry = blockIdx.x, listed = listed_tiles(arg); entry < listed; entry += gridDim.x)

/* Goes through the lanes of the warp for which `holds`. */
#define FOR_LANES_WHERE(lane, holds)                                                          \
    for (uint32_t left = __ballot_sync(ALL_LANES, holds), lane; lane = __ffs(left) - 1, left; \
         left &= left - 1)

/* Says whether this lane has a row to deal with. If not, its row is empty. */
WEFT_FUNCTION bool take_row_of_lane(weft_block block, const row_arguments *arg, uint64_t first, row *own) {
    const uint64_t number = first + lane_in_warp();
    *own = row{};
    const bool is_taken = lane_in_warp() < arg->rows_in_group &&
                          number < weft_length_of(arg->count, arg->live) && take_row(block, arg, number, own);
    if (!is_taken)
        own->count = 0;
    return is_taken;
}

WEFT_FUNCTION row row_of_lane(row own, int lane) {
    return {__shfl_sync(ALL_LANES, own.count, lane), __shfl_sync(ALL_LANES, own.source, lane),
            __shfl_sync(ALL_LANES, own.target, lane), __shfl_sync(ALL_LANES, own.source_values, lane),
            __shfl_sync(ALL_LANES, own.target_values, lane)};
}

#endif
