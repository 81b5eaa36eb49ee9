/*
 * On OpenCL a block is a work-group. Where the back end defines WEFT_OPENCL_ONE_ITEM, that has a single
 * work-item, which runs each lane loop whole and needs no barriers.
 */
#ifndef WEFT_DETAIL_OPENCL_BLOCK_H
#define WEFT_DETAIL_OPENCL_BLOCK_H

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_ONE_ITEM
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ITEMS(lanes) 1
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ITEMS(lanes) (lanes)
WEFT_DETAIL_ON_DEVICE endif

#define WEFT_DETAIL_HAS_ONE_ITEM (WEFT_OPENCL_ITEMS(2) == 1)
    /* clang-format on */

    typedef struct weft_block {
    int lanes;         /* constant; the work-items */
    int scratch_words; /* constant; a multiple of 32 */
    __local ulong *scratch;
    __global weft_fault *fault;
} weft_block;

WEFT_FUNCTION weft_index weft_block_index(weft_block block) {
    return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

WEFT_FUNCTION weft_index weft_block_count(weft_block block) {
    return get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
}

WEFT_FUNCTION weft_index weft_grid_extent(weft_block block, int axis) {
    return axis == 0 ? get_num_groups(0) : axis == 1 ? get_num_groups(1) : get_num_groups(2);
}

WEFT_FUNCTION weft_index weft_block_coordinate(weft_block block, int axis) {
    return axis == 0 ? get_group_id(0) : axis == 1 ? get_group_id(1) : get_group_id(2);
}

WEFT_FUNCTION void weft_barrier(weft_block block) {
    if (!WEFT_DETAIL_HAS_ONE_ITEM)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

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
#define WEFT_DETAIL_KEEP_ROLLED

#include "../lanes/loops.h"

#endif
