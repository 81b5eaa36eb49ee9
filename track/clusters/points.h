/** What new points go through, whether they come from cells or from hits. */
#ifndef TRACK_KERNELS_POINTS_H
#define TRACK_KERNELS_POINTS_H

#include "track/seeds/rules.h"
#include "track/seeds/zones.h"

typedef struct row_range {
    weft_index first;
    int32_t count;
} row_range;

/* Reserves rows for the block, and says which of them fit. `mailbox` carries the answer to the other lanes.
 */
WEFT_FUNCTION row_range reserve_points(weft_block block, points_view points, int32_t count,
                                       WEFT_SHARED weft_index *mailbox) {
    weft_barrier(block);
    WEFT_ONCE(block) {
        *mailbox = weft_reserve(points, count);
    }
    weft_barrier(block);
    const row_range rows = {*mailbox, (int32_t)weft_fitted(points, *mailbox, count)};
    return rows;
}

/* Gives points that have a position their radius, bin and zone, and counts them into their bins. */
WEFT_FUNCTION void classify_points(weft_block block, points_view points, row_range rows, bins_view bins,
                                   track_selection selection) {
    weft_barrier(block);
    WEFT_LANES(block, k, rows.count) {
        const weft_index row = rows.first + k;
        const float x = weft_at(points, x, row), y = weft_at(points, y, row), z = weft_at(points, z, row);
        const float radius = weft_sqrt(x * x + y * y);
        const int32_t bin = phi_bin_of(selection, x, y);
        const bool used = (radius < selection.max_radius) & (weft_abs(z) <= selection.max_z);
        weft_at(points, radius, row) = radius;
        weft_at(points, bin, row) = used ? bin : -1;
        weft_at(points, zone, row) = band_of(selection, radius) * Z_SLICES + slice_of(z);
    }
    weft_barrier(block);
    WEFT_LANES(block, k, rows.count) {
        const int32_t bin = weft_at(points, bin, rows.first + k);
        weft_at(points, rank, rows.first + k) =
            bin < 0 ? 0 : weft_atomic_add(&weft_at(bins, extent, bin).count, 1, WEFT_GRID, WEFT_RELAXED);
    }
}

#endif
