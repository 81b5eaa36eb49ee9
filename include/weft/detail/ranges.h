/* Loops of three dimensions. Their hidden variables are named after the index `x`. */
#ifndef WEFT_DETAIL_RANGES_H
#define WEFT_DETAIL_RANGES_H

#include "state.h"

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

/*
 * A GPU's loop over an interior begins at x = 0, so that a warp's stores fill whole lines of the cache, and
 * the lanes of the border's columns are idle. A CPU's begins past the border. WEFT_DETAIL_IDLE_COLUMNS is the
 * target's choice.
 */
#define WEFT_DETAIL_INTERIOR(LOOP, block, x, y, z, width, height, depth, border)                         \
    WEFT_DETAIL_LET(const int64_t, weft_border_##x, (int64_t)WEFT_DETAIL_STEPS(border))                  \
    WEFT_DETAIL_LET(const int64_t, weft_idle_##x, WEFT_DETAIL_IDLE_COLUMNS(weft_border_##x))             \
    WEFT_DETAIL_EXTENTS(weft_index, weft_x_of_##x, (int64_t)(width)-2 * weft_border_##x + weft_idle_##x, \
                        (int64_t)(height)-2 * weft_border_##x, (int64_t)(depth)-2 * weft_border_##x)     \
    LOOP(block, weft_x_of_##x, weft_y_of_##x, weft_z_of_##x, (weft_index)weft_idle_##x)                  \
    for (weft_index x                                                                                    \
         __attribute__((unused)) = weft_x_of_##x + (weft_index)(weft_border_##x - weft_idle_##x),        \
         y __attribute__((unused)) = weft_y_of_##x + (weft_index)weft_border_##x,                        \
         z __attribute__((unused)) = weft_z_of_##x + (weft_index)weft_border_##x, weft_interior_##x = 1; \
         weft_interior_##x; weft_interior_##x = 0)                                                       \
    WEFT_DETAIL_BODY_GUARD(weft_body_of_##x)

#include WEFT_DETAIL_TARGET_HEADER(ranges.h)

#endif
