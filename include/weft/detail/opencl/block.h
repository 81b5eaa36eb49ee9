/* On OpenCL a block is a work-group. */
#ifndef WEFT_DETAIL_OPENCL_BLOCK_H
#define WEFT_DETAIL_OPENCL_BLOCK_H

typedef struct weft_block {
    int lanes;         /* constant */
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
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

WEFT_FUNCTION int weft_detail_lane(weft_block block) {
    return (int)get_local_id(0);
}

#define WEFT_DETAIL_KEEP_ROLLED

#include "../lanes/loops.h"

#endif
