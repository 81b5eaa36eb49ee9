/* On CUDA a block is a thread block. */
#ifndef WEFT_DETAIL_CUDA_BLOCK_H
#define WEFT_DETAIL_CUDA_BLOCK_H

typedef struct weft_block {
    int lanes; /* constant */
    weft_fault *fault;
} weft_block;

WEFT_FUNCTION weft_index weft_block_index(weft_block) {
    return blockIdx.x + (weft_index)gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

WEFT_FUNCTION weft_index weft_block_count(weft_block) {
    return (weft_index)gridDim.x * (gridDim.y * gridDim.z);
}

WEFT_FUNCTION weft_index weft_grid_extent(weft_block, int axis) {
    return axis == 0 ? gridDim.x : axis == 1 ? gridDim.y : gridDim.z;
}

WEFT_FUNCTION weft_index weft_block_coordinate(weft_block, int axis) {
    return axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : blockIdx.z;
}

WEFT_FUNCTION void weft_barrier(weft_block block) {
    if (block.lanes == WEFT_WARP_LANES)
        __syncwarp();
    else
        __syncthreads();
}

WEFT_FUNCTION bool weft_detail_barrier_any(weft_block block, bool raised) {
    if (block.lanes > WEFT_WARP_LANES)
        return __syncthreads_or(raised);
    __syncwarp();
    return __any_sync(~0U, raised);
}
#define WEFT_DETAIL_BARRIER_ANY weft_detail_barrier_any

WEFT_FUNCTION int weft_detail_lane(weft_block block) {
    __builtin_assume(threadIdx.x < (unsigned)block.lanes);
    return (int)threadIdx.x;
}

/* Most lane loops go round once or twice, where an unrolled loop's preamble costs more than it saves. */
#define WEFT_DETAIL_KEEP_ROLLED _Pragma("unroll 1")

#include "../lanes/loops.h"

#endif
