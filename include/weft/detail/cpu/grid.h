/* Where a block is in its grid, for the targets that run on a CPU. */
#ifndef WEFT_DETAIL_CPU_GRID_H
#define WEFT_DETAIL_CPU_GRID_H

WEFT_FUNCTION weft_index weft_block_index(weft_block block) {
    return block.index;
}

WEFT_FUNCTION weft_index weft_block_count(weft_block block) {
    return block.count;
}

WEFT_FUNCTION weft_index weft_grid_extent(weft_block block, int axis) {
    return block.launch->extent[axis];
}

WEFT_FUNCTION weft_index weft_block_coordinate(weft_block block, int axis) {
    weft_index index = block.index;
    for (int faster = 0; faster < axis; faster++)
        index /= block.launch->extent[faster];
    return index % block.launch->extent[axis];
}

#endif
