/** A middle's doublets: windows of z in each band, and the tops ordered by slope. */
#ifndef TRACK_KERNELS_SEARCH_DOUBLETS_H
#define TRACK_KERNELS_SEARCH_DOUBLETS_H

#include "search_state.h"

WEFT_FUNCTION void find_slopes(search *state) {
    const float reach = state->selection.max_z_origin + state->selection.z_margin;
    const float inverse = 1 / state->middle.radius;
    state->least_slope = larger((state->middle.z - reach) * inverse, -state->selection.max_cot_theta);
    state->most_slope = smaller((state->middle.z + reach) * inverse, state->selection.max_cot_theta);
}

WEFT_FUNCTION void find_window(const search *state, int32_t sector, int32_t first_outward, int32_t window) {
    const track_selection selection = state->selection;
    const bool outwards = window >= first_outward;
    const int32_t band = outwards ? window - 1 : window;
    const float band_start = (float)band * selection.band_width - state->middle.radius;
    /* The band's part that is within reach, as signed distances from the middle's radius. */
    const float inner =
        larger(band_start, outwards ? selection.min_delta_radius : -selection.max_delta_radius) -
        selection.radius_margin;
    const float outer = smaller(band_start + selection.band_width,
                                outwards ? selection.max_delta_radius : -selection.min_delta_radius) +
                        selection.radius_margin;
    const float falling = outwards ? state->least_slope : state->most_slope;
    const float rising = outwards ? state->most_slope : state->least_slope;
    const float low =
        larger(smaller(inner * falling, outer * falling), -selection.max_delta_z) - selection.z_margin;
    const float high =
        smaller(larger(inner * rising, outer * rising), selection.max_delta_z) + selection.z_margin;

    /* A window that is out of reach reads the sector's first row twice. */
    const int32_t in_reach = inner < outer ? ~0 : 0;
    const int32_t first_zone = (band * Z_SLICES + slice_of(state->middle.z + low)) & in_reach;
    const int32_t end_zone = (band * Z_SLICES + slice_of(state->middle.z + high) + 1) & in_reach;
    state->shared->window_first[window] = weft_at(state->zones, first, sector * ZONE_STRIDE + first_zone);
    state->shared->window_end[window] = weft_at(state->zones, first, sector * ZONE_STRIDE + end_zone);
}

/* Lists the windows from `first` up to `end` that hold points after the `count` already listed. */
WEFT_FUNCTION int32_t open_windows(const search *state, int32_t first, int32_t end, int32_t count) {
    WEFT_SHARED search_shared *shared = state->shared;
    WEFT_COMPACT(state->block, window, first, end, shared->window_first[window] < shared->window_end[window],
                 shared->open_windows, WINDOW_COUNT, count);
    return count;
}

WEFT_FUNCTION bool row_is_doublet(const search *state, float side, int32_t row) {
    return is_doublet(state->selection, state->middle, side, weft_at(state->partners, radius, row),
                      weft_at(state->partners, z, row));
}

WEFT_FUNCTION doublet doublet_of_row(const search *state, float side, int32_t row) {
    return make_doublet(state->middle, side, weft_at(state->partners, x, row),
                        weft_at(state->partners, y, row), weft_at(state->partners, z, row));
}

/* The tops wait in the candidates' lists, which are free until they are sorted. */
WEFT_FUNCTION void collect_tops(search *state, int32_t first_open, int32_t end_open) {
    int32_t count = 0;
    for (int32_t open = first_open; open < end_open; open++) {
        const int32_t window = state->shared->open_windows[open];
        WEFT_COMPACT(state->block, row, state->shared->window_first[window],
                     state->shared->window_end[window], row_is_doublet(state, OUTWARDS, row),
                     state->lists.candidate_top, state->lists.top_capacity, count);
    }
    state->top_count = count;
}

WEFT_FUNCTION int32_t bucket_of(const search *state, float cot_theta) {
    return slot_of((cot_theta - state->bucket_origin) * state->buckets_per_cot, state->bucket_count);
}

/* A doublet's cot(theta) is a little nearer to zero than its dz / dr. What lies outside goes to the end
 * buckets. */
WEFT_FUNCTION void choose_buckets(search *state) {
    const float least = smaller(state->least_slope, 0.95F * state->least_slope);
    const float most = larger(state->most_slope, 0.95F * state->most_slope);
    state->bucket_count = weft_min((4 * state->top_count + 32) & -32, (int32_t)SEARCH_BUCKETS) - 1;
    state->bucket_origin = least;
    state->buckets_per_cot = (float)state->bucket_count / larger(most - least, 1e-6F);
}

/* A counting sort by bucket, after which bucket_first[b] is where bucket b begins. */
WEFT_FUNCTION void sort_tops(search *state) {
    const search_lists lists = state->lists;
    WEFT_SHARED int32_t *first = state->shared->bucket_first;
    const int32_t count = state->top_count;
    choose_buckets(state);
    WEFT_LANES(state->block, bucket, state->bucket_count + 1) {
        first[bucket] = 0;
    }
    WEFT_LANES(state->block, top, padded(count)) {
        const int32_t row = top < count ? lists.candidate_top[top] : 0;
        lists.candidate_bottom[top] = bucket_of(state, doublet_of_row(state, OUTWARDS, row).cot_theta);
    }
    weft_barrier(state->block);
    WEFT_LANES(state->block, top, count) {
        const int32_t bucket = lists.candidate_bottom[top];
        const int32_t rank = weft_atomic_add(&first[bucket], 1, WEFT_BLOCK, WEFT_RELAXED);
        lists.top_cot[top] = weft_float_from_bits((uint32_t)rank);
    }
    weft_block_exclusive_scan(state->block, first, state->bucket_count + 1);
    WEFT_LANES(state->block, top, count) {
        const int32_t rank = (int32_t)weft_float_bits(lists.top_cot[top]);
        lists.top_row[first[lists.candidate_bottom[top]] + rank] = lists.candidate_top[top];
    }
    weft_barrier(state->block);
    WEFT_LANES(state->block, top, padded(count)) {
        const doublet partner = doublet_of_row(state, OUTWARDS, top < count ? lists.top_row[top] : 0);
        lists.top_along[top] = partner.along;
        lists.top_across[top] = partner.across;
        lists.top_cot[top] = partner.cot_theta;
    }
}

/* How far the reading of the inward windows has come. */
typedef struct bottom_cursor {
    int32_t next_open, end_open;
    int32_t row, end_row;
} bottom_cursor;

/* Takes the next bottoms, as many as are sure to fit. Returns 0 when there are no more. */
WEFT_FUNCTION int32_t collect_bottoms(const search *state, bottom_cursor *cursor) {
    WEFT_SHARED search_shared *shared = state->shared;
    int32_t count = 0;
    while (count <= SEARCH_BOTTOMS - 32) {
        if (cursor->row == cursor->end_row) {
            if (cursor->next_open == cursor->end_open)
                break;
            const int32_t window = shared->open_windows[cursor->next_open++];
            cursor->row = shared->window_first[window];
            cursor->end_row = shared->window_end[window];
        }
        const int32_t end = weft_min(cursor->end_row, cursor->row + ((SEARCH_BOTTOMS - count) & -32));
        WEFT_COMPACT(state->block, row, cursor->row, end, row_is_doublet(state, INWARDS, row),
                     shared->bottom_row, SEARCH_BOTTOMS, count);
        cursor->row = end;
    }
    WEFT_LANES(state->block, bottom, padded(count)) {
        const doublet partner =
            doublet_of_row(state, INWARDS, bottom < count ? shared->bottom_row[bottom] : 0);
        shared->bottom_along[bottom] = partner.along;
        shared->bottom_across[bottom] = partner.across;
        shared->bottom_cot[bottom] = partner.cot_theta;
    }
    return count;
}

#endif
