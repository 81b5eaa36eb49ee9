/** The collisions that the tracks point to. Kernels include this. */
#ifndef TRACK_VERTICES_TABLES_H
#define TRACK_VERTICES_TABLES_H

#include <weft/schema.h>

/* `vertex_id` is the row's number plus 1. Positions are in the coordinates of the detector's file. `ndf`
 * counts each track with its weight in the fit, and so is not a whole number. */
#define TRACK_VERTICES(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, vertex_id)                \
    COLUMN(uint32_t, n_tracks)                 \
    COLUMN(float, x)                           \
    COLUMN(float, y)                           \
    COLUMN(float, z)                           \
    COLUMN(float, var_x)                       \
    COLUMN(float, var_y)                       \
    COLUMN(float, var_z)                       \
    COLUMN(float, chi2)                        \
    COLUMN(float, ndf)                         \
    COLUMN(float, sum_pt2)
WEFT_TABLE(vertices, TRACK_VERTICES, WEFT_SOA);

#endif
