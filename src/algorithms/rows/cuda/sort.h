/* Sorting on CUDA the rows that fit in one warp's registers. */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_SORT_H
#define WEFT_ALGORITHMS_ROWS_CUDA_SORT_H

#include "algorithms/rows/cuda/items.h"

WEFT_FUNCTION uint8_t *owners_in_warp(void) {
    __shared__ uint8_t owners[ROW_WARPS][WARP_ITEMS];
    return owners[warp_in_block()];
}

WEFT_FUNCTION void stage_short_row(sorting how, row own, uint32_t start, int loads) {
    item items[LANE_ITEMS];
    load_items(how, items, loads, own, 0, 1);
    sort_in_lane(how, items, loads);
#pragma unroll
    for (int i = 0; i < loads; i++) {
        if (i < own.count) {
            stage_item(how, warp_in_block() * WARP_ITEMS + start + i, items[i]);
            owners_in_warp()[start + i] = lane_in_warp();
        }
    }
}

/* Each lane sorts its row. The warp then writes them together, since rows are mostly neighbours in memory. */
WEFT_FUNCTION void sort_short_rows(sorting how, row own) {
    const uint32_t end = scan_in_warp(own.count), start = end - own.count,
                   total = __shfl_sync(ALL_LANES, end, WARP - 1);
    if (total == 0)
        return;
    if (__all_sync(ALL_LANES, own.count <= LANE_ITEMS / 2))
        stage_short_row(how, own, start, LANE_ITEMS / 2);
    else
        stage_short_row(how, own, start, LANE_ITEMS);
    __syncwarp();
#pragma unroll 1
    for (uint32_t done = 0; done < total; done += WARP) {
        const uint32_t place = done + lane_in_warp(), owner = place < total ? owners_in_warp()[place] : 0;
        const row other = row_of_lane(own, owner);
        const uint32_t other_start = __shfl_sync(ALL_LANES, start, owner);
        if (place < total)
            store_item(how, other, 0, place - other_start,
                       staged_item(how, warp_in_block() * WARP_ITEMS + place));
    }
    __syncwarp();
}

WEFT_FUNCTION void sort_row_in_warp(sorting how, row own) {
    if (own.count <= WARP)
        sort_in_warp(how, own, 0, 1);
    else if (own.count <= 2 * WARP)
        sort_in_warp(how, own, 0, 2);
    else if (own.count <= 4 * WARP)
        sort_in_warp(how, own, 0, 4);
    else if (own.count <= 8 * WARP || LANE_ITEMS == 8)
        sort_in_warp(how, own, 0, 8);
    else
        sort_in_warp(how, own, 0, LANE_ITEMS);
    __syncwarp();
#pragma unroll 1
    for (uint32_t place = lane_in_warp(); place < own.count; place += WARP)
        store_item(how, own, 0, place, staged_item(how, warp_in_block() * WARP_ITEMS + place));
    __syncwarp();
}

WEFT_FUNCTION void sort_rows(weft_block block, const row_arguments *arg, bool has_indices) {
    const sorting how = sorting_of(arg, has_indices);
    FOR_GROUPS(block, arg, first) {
        row own;
        take_row_of_lane(block, arg, first, &own);
        row if_short = own;
        if_short.count = own.count <= LANE_ITEMS ? own.count : 0;
        sort_short_rows(how, if_short);
        FOR_LANES_WHERE(lane, own.count > LANE_ITEMS) {
            sort_row_in_warp(how, row_of_lane(own, lane));
        }
    }
}

#endif
