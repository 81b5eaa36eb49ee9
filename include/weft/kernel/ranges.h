/**
 * Loops over two and three dimensions, with `x` varying fastest. Each spreads its range as the loop of one
 * dimension does, and takes `continue` but neither `break` nor `return`. The product of the extents must fit
 * the type of the indices: the unsigned weft_index, or for WEFT_LANES_2D and _3D the type of `width`.
 *
 *   WEFT_FOR_2D(block, x, y, width, height) { }
 *   WEFT_FOR_3D(block, x, y, z, width, height, depth) { }
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_RANGES_H
#define WEFT_KERNEL_RANGES_H

#include "../detail/ranges.h"

#define WEFT_FOR_3D(block, x, y, z, width, height, depth) \
    WEFT_DETAIL_EXTENTS(weft_index, x, width, height, depth) WEFT_DETAIL_FOR_3D(block, x, y, z, 0)
#define WEFT_BLOCKS_3D(block, x, y, z, width, height, depth) \
    WEFT_DETAIL_EXTENTS(weft_index, x, width, height, depth) \
    WEFT_DETAIL_FLATTENED(WEFT_BLOCKS, block, x, y, z)
#define WEFT_LANES_3D(block, x, y, z, width, height, depth) \
    WEFT_DETAIL_EXTENTS(__typeof__((width) + 0), x, width, height, depth) WEFT_DETAIL_LANES_3D(block, x, y, z)

#define WEFT_FOR_2D(block, x, y, width, height) \
    WEFT_DETAIL_EXTENTS(weft_index, x, width, height, 1) WEFT_DETAIL_FOR_2D(block, x, y, weft_z_##x, 0)
#define WEFT_BLOCKS_2D(block, x, y, width, height) WEFT_BLOCKS_3D(block, x, y, weft_z_##x, width, height, 1)
#define WEFT_LANES_2D(block, x, y, width, height) WEFT_LANES_3D(block, x, y, weft_z_##x, width, height, 1)

/**
 * WEFT_FOR_3D over the points that are at least `border` from every face, as a stencil's are: `x` runs from
 * `border` to `width - border - 1`, and likewise `y` and `z`. Its grid is weft_cover_3d of the extents.
 */
#define WEFT_FOR_INTERIOR_3D(block, x, y, z, width, height, depth, border) \
    WEFT_DETAIL_INTERIOR(WEFT_DETAIL_FOR_3D, block, x, y, z, width, height, depth, border)

/** The same in two dimensions, for weft_cover_2d(width, height). */
#define WEFT_FOR_INTERIOR_2D(block, x, y, width, height, border)                     \
    WEFT_DETAIL_INTERIOR(WEFT_DETAIL_FOR_2D, block, x, y, weft_z_##x, width, height, \
                         2 * weft_border_##x + 1, border)

#endif
