/* Loops of two and three dimensions on a CPU. The loop over x stays innermost, for the vectoriser. */
#ifndef WEFT_DETAIL_CPU_RANGES_H
#define WEFT_DETAIL_CPU_RANGES_H

/* The part of one row that lies in a block's share of the points. */
typedef struct weft_detail_row {
    weft_index first, end, y, z;
    weft_index points_left; /* in this row's part and after it */
} weft_detail_row;

WEFT_FUNCTION weft_detail_row weft_detail_first_row(weft_block block, weft_index width, weft_index height,
                                                    weft_index depth) {
    const weft_detail_share share = weft_detail_share_of(block, width * height * depth, 16);
    const weft_index row = share.first / width, first = share.first % width, points = share.end - share.first;
    const weft_detail_row part = {first, weft_detail_smaller(width, first + points), row % height,
                                  row / height, points};
    return part;
}

WEFT_FUNCTION weft_detail_row weft_detail_next_row(weft_detail_row row, weft_index width, weft_index height) {
    const weft_index points = row.points_left - (row.end - row.first);
    const bool ends_plane = row.y + 1 == height;
    const weft_detail_row part = {0, weft_detail_smaller(width, points), ends_plane ? 0 : row.y + 1,
                                  row.z + ends_plane, points};
    return part;
}

#define WEFT_DETAIL_FOR_3D(block, x_name, y_name, z_name, idle)                                             \
    for (weft_detail_row weft_row_##x_name =                                                                \
             weft_detail_first_row(block, weft_width_##x_name, weft_height_##x_name, weft_depth_##x_name);  \
         weft_row_##x_name.points_left > 0;                                                                 \
         weft_row_##x_name =                                                                                \
             weft_detail_next_row(weft_row_##x_name, weft_width_##x_name, weft_height_##x_name))            \
        WEFT_DETAIL_INDEPENDENT                                                                             \
    for (weft_index x_name = weft_row_##x_name.first, y_name __attribute__((unused)) = weft_row_##x_name.y, \
                    z_name __attribute__((unused)) = weft_row_##x_name.z;                                   \
         x_name < weft_row_##x_name.end; x_name++)

#define WEFT_DETAIL_FOR_2D WEFT_DETAIL_FOR_3D
#define WEFT_DETAIL_IDLE_COLUMNS(border) 0

#define WEFT_DETAIL_LANES_3D(block, x, y, z)                             \
    for (__typeof__(weft_width_##x) z = 0; z < weft_depth_##x; z++)      \
        for (__typeof__(weft_width_##x) y = 0; y < weft_height_##x; y++) \
            WEFT_LANES(block, x, weft_width_##x)

#endif
