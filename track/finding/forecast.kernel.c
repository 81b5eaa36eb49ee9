/*
 * Tells from a sample of the hits, before any search, how many pairs the passes would try if all hits stayed
 * free. An event that is far too crowded is so refused at once, and not after a minute of searching.
 */
#include "doublets.h"
#include "kernels.h"

WEFT_FUNCTION uint64_t entries_in(entry_run run) {
    return (uint64_t)weft_max(run.end - run.first, 0);
}

/* The entry of lowest id in the same cell as entry `index`. The order within a cell differs from run to run,
 * and whether an event is refused must not. */
WEFT_FUNCTION int32_t first_in_cell(const event_hits *event, int32_t layer, int32_t index) {
    const layer_grid grid = weft_at(event->grids, grid, layer);
    const grid_entry entry = weft_at(event->entries, entry, index);
    const float along = layer_at(event, layer)->is_disc ? entry.radius : entry.z;
    const entry_run cell = window_row(event, window_in(&grid, entry.phi, 0, along, along), 0);
    int32_t first = index;
    for (int32_t other = cell.first; other < cell.end; other++)
        if (weft_at(event->entries, details, other).id < weft_at(event->entries, details, first).id)
            first = other;
    return first;
}

/* The number of entries in the window in which an outer hit looks for its partners. */
WEFT_FUNCTION uint64_t entries_in_window(forecast_pairs_arguments arg, const event_hits *event,
                                         WEFT_GLOBAL const layer_pairing *pairing, int32_t outer) {
    const pass_cuts pass = weft_at(arg.passes, cuts, pairing->pass);
    const slope_range served = {pairing->min_slope, pairing->max_slope};
    const track_layer inner_layer = *layer_at(event, pairing->inner);
    const layer_grid inner_grid = weft_at(event->grids, grid, pairing->inner);
    const partner_search search =
        search_for_partners(&pass, served, &inner_layer, &inner_grid, weft_at(event->entries, entry, outer),
                            weft_at(event->entries, details, outer).slopes);
    uint64_t count = 0;
    for (int32_t row = 0; row < search.window.rows; row++)
        count += entries_in(window_row(event, search.window, row));
    return count;
}

/* The samples are spread evenly over the outer hits. Layers that are too empty to matter get none, so that a
 * usual event pays next to nothing. */
WEFT_FUNCTION uint64_t forecast_of_pairing(forecast_pairs_arguments arg, const event_hits *event,
                                           WEFT_GLOBAL const layer_pairing *pairing) {
    const entry_run outers = outer_entries(event, pairing);
    const uint64_t outer_count = entries_in(outers);
    const layer_grid inner_grid = weft_at(event->grids, grid, pairing->inner);
    const uint64_t samples = weft_min(outer_count * (uint64_t)inner_grid.entry_count / PAIRS_PER_SAMPLE,
                                      (uint64_t)MAX_FORECAST_SAMPLES);
    uint64_t partners = 0;
    for (uint64_t sample = 0; sample < samples; sample++) {
        const int32_t index = outers.first + (int32_t)(outer_count * (2 * sample + 1) / (2 * samples));
        partners += entries_in_window(arg, event, pairing, first_in_cell(event, pairing->outer, index));
    }
    return samples > 0 ? partners * outer_count / samples : 0;
}

/* One block does it all. */
WEFT_KERNEL(forecast_pairs, block, arg) {
    if (weft_scalar(arg.status, has_stopped) | weft_scalar(arg.status, has_clump))
        return;
    const event_hits event = EVENT_HITS_OF(arg);
    const uint64_t pairs =
        WEFT_BLOCK_SUM(block, row, (int32_t)weft_rows(arg.pairings),
                       forecast_of_pairing(arg, &event, &weft_at(arg.pairings, pairing, row)));
    WEFT_ONCE(block) {
        weft_scalar(arg.status, pair_forecast) = pairs;
        weft_scalar(arg.status, has_stopped) = pairs > MAX_FORECAST_PAIRS;
    }
}
