/*
 * Where a work-group lies in the grid. With WEFT_OPENCL_FLAT_GRID the back end cuts the grid into rows of
 * work-groups along z, and a kernel is given the extents, and the index of the row's first block.
 */
#ifndef WEFT_DETAIL_OPENCL_GRID_H
#define WEFT_DETAIL_OPENCL_GRID_H

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_FLAT_GRID
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_GRID_PARAMETER , const weft_detail_flat_grid weft_grid_given
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_GRID weft_grid_given

WEFT_FUNCTION weft_index weft_grid_extent(weft_block block, int axis) {
    return axis == 0 ? block.grid.x : axis == 1 ? block.grid.y : block.grid.z;
}

WEFT_FUNCTION weft_index weft_block_index(weft_block block) {
    return block.grid.first + get_group_id(2);
}

WEFT_FUNCTION weft_index weft_block_coordinate(weft_block block, int axis) {
    const weft_index row = weft_block_index(block) / block.grid.x;
    return axis == 0 ? weft_block_index(block) % block.grid.x : axis == 1 ? row % block.grid.y : row / block.grid.y;
}

WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_GRID_PARAMETER
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_GRID {0}

WEFT_FUNCTION weft_index weft_grid_extent(weft_block block, int axis) {
    return axis == 0 ? get_num_groups(0) : axis == 1 ? get_num_groups(1) : get_num_groups(2);
}

WEFT_FUNCTION weft_index weft_block_index(weft_block block) {
    return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

WEFT_FUNCTION weft_index weft_block_coordinate(weft_block block, int axis) {
    return axis == 0 ? get_group_id(0) : axis == 1 ? get_group_id(1) : get_group_id(2);
}

WEFT_DETAIL_ON_DEVICE endif

WEFT_FUNCTION weft_index weft_block_count(weft_block block) {
    return weft_grid_extent(block, 0) * weft_grid_extent(block, 1) * weft_grid_extent(block, 2);
}
/* clang-format on */

#endif
