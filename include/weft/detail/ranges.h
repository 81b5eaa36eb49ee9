/* Loops of three dimensions. Their hidden variables are named after the index `x`. */
#ifndef WEFT_DETAIL_RANGES_H
#define WEFT_DETAIL_RANGES_H

/* A loop that goes round once, to evaluate the extents once. */
#define WEFT_DETAIL_EXTENTS(type, x, width, height, depth)                                     \
    for (type weft_width_##x = (type)WEFT_DETAIL_STEPS(width),                                 \
              weft_height_##x = (type)WEFT_DETAIL_STEPS(height),                               \
              weft_depth_##x = (type)WEFT_DETAIL_STEPS(depth),                                 \
              weft_open_##x = weft_width_##x > 0 && weft_height_##x > 0 && weft_depth_##x > 0; \
         weft_open_##x; weft_open_##x = 0)

#define WEFT_DETAIL_VOLUME(x) (weft_width_##x * weft_height_##x * weft_depth_##x)

#ifndef WEFT_DETAIL_BODY_GUARD
#define WEFT_DETAIL_BODY_GUARD(name)
#endif

/* Runs LOOP over all points, and takes each apart. With a depth of 1, that needs only one division. */
#define WEFT_DETAIL_FLATTENED(LOOP, block, x, y, z)                                                \
    LOOP(block, weft_point_##x, WEFT_DETAIL_VOLUME(x))                                             \
    for (__typeof__(weft_width_##x)                                                                \
             weft_row_##x = weft_point_##x / weft_width_##x,                                       \
             x __attribute__((unused)) = weft_point_##x - weft_row_##x * weft_width_##x,           \
             z __attribute__((unused)) = weft_depth_##x == 1 ? 0 : weft_row_##x / weft_height_##x, \
             y __attribute__((unused)) = weft_row_##x - z * weft_height_##x, weft_inside_##x = 1;  \
         weft_inside_##x; weft_inside_##x = 0)                                                     \
    WEFT_DETAIL_BODY_GUARD(x)

#include WEFT_DETAIL_TARGET_HEADER(ranges.h)

#endif
