/*
 * On OpenCL a block is a work-group. Where the back end defines WEFT_OPENCL_ONE_ITEM, that has a single
 * work-item, which runs each lane loop whole and needs no barriers.
 */
#ifndef WEFT_DETAIL_OPENCL_BLOCK_H
#define WEFT_DETAIL_OPENCL_BLOCK_H

#define WEFT_DETAIL_HAS_ONE_ITEM (WEFT_OPENCL_ITEMS(2) == 1)
#define WEFT_DETAIL_KEEP_ROLLED WEFT_OPENCL_KEEP_ROLLED

typedef struct weft_detail_flat_grid {
    ulong x, y, z, first;
} weft_detail_flat_grid;

typedef struct weft_block {
    int lanes;         /* constant; the work-items */
    int scratch_words; /* constant; a multiple of 32 */
    __local ulong *scratch;
    __global weft_fault *fault;
    weft_detail_flat_grid grid; /* see grid.h */
} weft_block;

#include "grid.h"

/*
 * On a GPU most lane loops go round once or twice, where an unrolled loop's preamble costs more than it
 * saves. The pragma's keyword is pasted together, so that the first pass of preprocessing leaves it alone.
 */
/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_ONE_ITEM
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ITEMS(lanes) 1
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ITEMS(lanes) (lanes)
WEFT_DETAIL_ON_DEVICE endif

WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_CPU
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_KEEP_ROLLED
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_KEEP_ROLLED _Pra ## gma("unroll 1")
WEFT_DETAIL_ON_DEVICE endif

WEFT_FUNCTION void weft_barrier(weft_block block) {
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
    if (block.lanes == WEFT_WARP_LANES) {
        __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
        return;
    }
WEFT_DETAIL_ON_DEVICE endif
    if (!WEFT_DETAIL_HAS_ONE_ITEM)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
/* clang-format on */

/*
 * PoCL 3.1 can skip lane loops that are shorter than the block, when two of the same length lie around a
 * barrier inside another loop. A volatile copy keeps its optimiser from relating them.
 */
/* clang-format off */
WEFT_FUNCTION int weft_detail_lane(weft_block block) {
WEFT_DETAIL_ON_DEVICE if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(WEFT_OPENCL_ONE_ITEM)
    volatile
WEFT_DETAIL_ON_DEVICE endif
    int lane = (int)get_local_id(0);
WEFT_DETAIL_ON_DEVICE if defined(WEFT_OPENCL_NVIDIA) && __clang_major__ >= 7
    __builtin_assume((uint)lane < (uint)block.lanes);
WEFT_DETAIL_ON_DEVICE endif
    return WEFT_DETAIL_HAS_ONE_ITEM ? 0 : lane;
}
/* clang-format on */

/*
 * PoCL 3 copies the code where paths with and without a barrier join. If a lane loop ends right there, its
 * lanes seem to leave by different exits, and PoCL sends them all the way that lane 0 went: past the loop's
 * bound. An empty statement that cannot be merged gives the lanes a place of their own to meet first.
 */
/* clang-format off */
WEFT_FUNCTION int weft_detail_meet(void) {
    WEFT_DETAIL_ON_DEVICE if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(WEFT_OPENCL_ONE_ITEM)
    __asm__ volatile("");
    WEFT_DETAIL_ON_DEVICE endif
    return 0;
}
/* clang-format on */

#define WEFT_DETAIL_THEN_MEET for (int weft_apart_ = 1; weft_apart_; weft_apart_ = weft_detail_meet())

#include "../lanes/loops.h"

#endif
