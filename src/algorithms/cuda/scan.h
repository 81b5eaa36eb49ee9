/* An integer scan in one pass. A block holds a tile in registers, each warp a stretch of whole rows. */
#ifndef WEFT_ALGORITHMS_CUDA_SCAN_H
#define WEFT_ALGORITHMS_CUDA_SCAN_H

#include "algorithms/cuda/tiles.h"

enum {
    SCAN_TILE = WEFT_SCAN_TILE_BYTES / sizeof(word),
    SCAN_WARPS = WEFT_SCAN_LANES / WARP,
    HALVES = sizeof(word) / sizeof(uint32_t),
};

/* Scans a warp's rows in place, and returns their sum. */
WEFT_FUNCTION word scan_rows(vector *rows, bool is_inclusive) {
    word carry = 0;
#pragma unroll
    for (int row = 0; row < WEFT_SCAN_ROWS; row++) {
        word own = 0;
#pragma unroll
        for (int k = 0; k < VECTOR; k++)
            own += rows[row].words[k];
        const word through_lane = scan_in_warp(own);
        word sum = carry + through_lane - own;
#pragma unroll
        for (int k = 0; k < VECTOR; k++) {
            const word next = sum + rows[row].words[k];
            rows[row].words[k] = is_inclusive ? next : sum;
            sum = next;
        }
        carry += __shfl_sync(ALL_LANES, through_lane, WARP - 1);
    }
    return carry;
}

/* The sum of all that comes before this warp. A status cannot hold 64 bits, so a warp looks after each 32. */
WEFT_FUNCTION word sum_before_warp(uint64_t *statuses, word of_warp) {
    __shared__ word of_warps[SCAN_WARPS], of_earlier_tiles[HALVES];
    const int warp = warp_in_block();
    if (lane_in_warp() == 0)
        of_warps[warp] = of_warp;
    __syncthreads();
    word before = 0, of_tile = 0;
#pragma unroll
    for (int other = 0; other < SCAN_WARPS; other++) {
        before += other < warp ? of_warps[other] : 0;
        of_tile += of_warps[other];
    }
    if (warp < HALVES) {
        const uint64_t earlier =
            look_back(statuses + (uint64_t)warp * gridDim.x, (uint32_t)((uint64_t)of_tile >> 32 * warp));
        if (lane_in_warp() == 0)
            of_earlier_tiles[warp] = (word)(earlier << 32 * warp);
    }
    __syncthreads();
#pragma unroll
    for (int half = 0; half < HALVES; half++)
        before += of_earlier_tiles[half];
    return before;
}

WEFT_FUNCTION void store_rows(word *tile, int first, int count, vector *rows, word before) {
#pragma unroll
    for (int i = 0; i < WEFT_SCAN_ROWS * VECTOR; i++)
        rows[i / VECTOR].words[i % VECTOR] += before;
    if (count == SCAN_TILE && takes_vectors(tile)) {
#pragma unroll
        for (int row = 0; row < WEFT_SCAN_ROWS; row++)
            *(vector *)(tile + first + row * WARP_ROW) = rows[row];
        return;
    }
#pragma unroll
    for (int i = 0; i < WEFT_SCAN_ROWS * VECTOR; i++) {
        const int offset = i / VECTOR * WARP_ROW + i % VECTOR;
        if (first + offset < count)
            (tile + first)[offset] = rows[i / VECTOR].words[i % VECTOR];
    }
}

WEFT_FUNCTION void scan_tile(const ARGUMENTS_OF(weft_scan_tiles) * arg) {
    const uint64_t length = weft_length_of(arg->count, arg->live), start = (uint64_t)blockIdx.x * SCAN_TILE;
    if (start >= length && start > 0)
        return;
    const int count = part_before(length, start, SCAN_TILE);
    const int first = warp_in_block() * WEFT_SCAN_ROWS * WARP_ROW + lane_in_warp() * VECTOR;
    vector rows[WEFT_SCAN_ROWS];
    load_rows(rows, WEFT_SCAN_ROWS, (const word *)arg->source + start, first, WARP_ROW, count,
              count == SCAN_TILE, 0);
    const word of_warp = scan_rows(rows, arg->is_inclusive);
    const word before = sum_before_warp((uint64_t *)arg->partials, of_warp);
    store_rows((word *)arg->target + start, first, count, rows, before);
    if (arg->total && start + SCAN_TILE >= length && threadIdx.x == WEFT_SCAN_LANES - 1)
        *(word *)arg->total = before + of_warp;
}

#endif
