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

/* Declares y and z of the row `row`, which with a depth of 1 needs no division. */
#define WEFT_DETAIL_ROW_COORDINATES(x, y, z, row)                                  \
    z __attribute__((unused)) = weft_depth_##x == 1 ? 0 : (row) / weft_height_##x, \
      y __attribute__((unused)) = (row)-z * weft_height_##x

#ifndef WEFT_DETAIL_BODY_GUARD
#define WEFT_DETAIL_BODY_GUARD(name)
#endif

/* Runs LOOP over all points, and takes each apart. */
#define WEFT_DETAIL_FLATTENED(LOOP, block, x, y, z)                                      \
    LOOP(block, weft_point_##x, WEFT_DETAIL_VOLUME(x))                                   \
    for (__typeof__(weft_width_##x)                                                      \
             weft_row_##x = weft_point_##x / weft_width_##x,                             \
             x __attribute__((unused)) = weft_point_##x - weft_row_##x * weft_width_##x, \
             WEFT_DETAIL_ROW_COORDINATES(x, y, z, weft_row_##x), weft_inside_##x = 1;    \
         weft_inside_##x; weft_inside_##x = 0)                                           \
    WEFT_DETAIL_BODY_GUARD(x)

#ifdef WEFT_DETAIL_LANES_LOOPS_H /* lanes are threads */

#define WEFT_DETAIL_FOR_3D(block, x, y, z) WEFT_DETAIL_FLATTENED(WEFT_FOR, block, x, y, z)
#define WEFT_DETAIL_LANES_3D(block, x, y, z) WEFT_DETAIL_FLATTENED(WEFT_LANES, block, x, y, z)

#else /* the loop over x stays innermost, for the vectoriser */

/* Where the point `point` falls in the row that starts at `row_start`, kept within the row. */
WEFT_FUNCTION weft_index weft_detail_column_of(weft_index point, weft_index row_start, weft_index width) {
    const weft_index column = point > row_start ? point - row_start : 0;
    return column < width ? column : width;
}

#define WEFT_DETAIL_FOR_3D(block, x, y, z)                                                         \
    for (weft_index weft_first_##x = weft_detail_share_of(block, WEFT_DETAIL_VOLUME(x), 16).first, \
                    weft_last_##x = weft_detail_share_of(block, WEFT_DETAIL_VOLUME(x), 16).end,    \
                    weft_row_##x = weft_first_##x / weft_width_##x,                                \
                    weft_start_##x = weft_row_##x * weft_width_##x;                                \
         weft_start_##x < weft_last_##x; weft_row_##x++, weft_start_##x += weft_width_##x)         \
        WEFT_DETAIL_INDEPENDENT                                                                    \
    for (weft_index WEFT_DETAIL_ROW_COORDINATES(x, y, z, weft_row_##x),                            \
         x = weft_detail_column_of(weft_first_##x, weft_start_##x, weft_width_##x),                \
         weft_end_##x = weft_detail_column_of(weft_last_##x, weft_start_##x, weft_width_##x);      \
         x < weft_end_##x; x++)

#define WEFT_DETAIL_LANES_3D(block, x, y, z)                             \
    for (__typeof__(weft_width_##x) z = 0; z < weft_depth_##x; z++)      \
        for (__typeof__(weft_width_##x) y = 0; y < weft_height_##x; y++) \
            WEFT_LANES(block, x, weft_width_##x)

#endif

#endif
