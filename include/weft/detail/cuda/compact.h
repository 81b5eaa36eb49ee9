/* Places in a list, from warp instructions. */
#ifndef WEFT_DETAIL_CUDA_COMPACT_H
#define WEFT_DETAIL_CUDA_COMPACT_H

/* The sums over the lanes before this one, and over all. */
typedef struct weft_detail_place {
    int32_t before, total;
} weft_detail_place;

WEFT_FUNCTION weft_detail_place weft_detail_warp_offset(int32_t value) {
    int32_t sum = value;
#pragma unroll
    for (unsigned step = 1; step < WEFT_WARP_LANES; step *= 2) {
        /* The shuffle's own predicate says whether there is a lane that far below, which saves a comparison.
         */
        asm volatile("{ .reg .pred inside; .reg .s32 lower;\n"
                     "shfl.sync.up.b32 lower|inside, %0, %1, 0, 0xffffffff;\n"
                     "@inside add.s32 %0, %0, lower; }"
                     : "+r"(sum)
                     : "r"(step));
    }
    return {sum - value, __shfl_sync(~0U, sum, WEFT_WARP_LANES - 1)};
}

WEFT_FUNCTION weft_detail_place weft_detail_join_warps(weft_block block, weft_detail_place in_warp) {
    if (block.lanes == WEFT_WARP_LANES)
        return in_warp;
    __shared__ int32_t totals[WEFT_WARP_LANES];
    const int warp = threadIdx.x / WEFT_WARP_LANES, lane = threadIdx.x % WEFT_WARP_LANES;
    if (lane == 0)
        totals[warp] = in_warp.total;
    __syncthreads();
    const weft_detail_place warps =
        weft_detail_warp_offset(lane < block.lanes / WEFT_WARP_LANES ? totals[lane] : 0);
    __syncthreads();
    return {__shfl_sync(~0U, warps.before, warp) + in_warp.before, warps.total};
}

WEFT_FUNCTION weft_detail_place weft_detail_offset(weft_block block, int32_t value) {
    return weft_detail_join_warps(block, weft_detail_warp_offset(value));
}

WEFT_FUNCTION weft_detail_place weft_detail_rank(weft_block block, bool flag) {
    const unsigned flags = __ballot_sync(~0U, flag);
    return weft_detail_join_warps(
        block, {__popc(flags & ((1U << threadIdx.x % WEFT_WARP_LANES) - 1)), __popc(flags)});
}

#include "../lanes/compact.h"

#endif
