/* A counting sort of each layer's free hits into its grid, and their density. A block does a layer. */
#include "grid.h"
#include "kernels.h"
#include "odds.h"

WEFT_FUNCTION bool is_free(sort_free_hits_arguments arg, int32_t index) {
    const grid_entry entry = weft_at(arg.entries, entry, index);
    const bool is_own = !is_copy(entry), is_untaken = !weft_at(arg.claims, is_taken, entry.hit);
    return is_own & is_untaken;
}

WEFT_FUNCTION bool needs_copy(grid_entry entry) {
    return weft_abs(entry.phi) > WEFT_PI - GRID_OVERHANG;
}

WEFT_FUNCTION grid_entry copy_of(grid_entry entry) {
    entry.phi -= weft_copy_sign(2 * WEFT_PI, entry.phi);
    return entry;
}

/* Counts an entry, or takes its place. The counter is the next cell's `first`, which it equals in the end. */
WEFT_FUNCTION int32_t add_to_cell(sort_free_hits_arguments arg, const layer_grid *grid, int32_t row,
                                  float phi) {
    const int32_t cell = grid->first_cell + row * grid->columns + grid_column(grid, phi);
    return weft_atomic_add(&weft_at(arg.cells, first, cell + 1), 1, WEFT_BLOCK, WEFT_RELAXED);
}

WEFT_FUNCTION void place_entry(sort_free_hits_arguments arg, const layer_grid *grid, int32_t row,
                               grid_entry entry, entry_details details) {
    const int32_t place = add_to_cell(arg, grid, row, entry.phi);
    weft_at(arg.entries, entry, place) = entry;
    weft_at(arg.entries, details, place) = details;
}

/* Returns the number of entries, copies included. */
WEFT_FUNCTION int32_t sort_into_cells(weft_block block, sort_free_hits_arguments arg, const layer_grid *old,
                                      const layer_grid *grid, bool is_disc) {
    const int32_t cell_count = grid->rows * grid->columns;
    WEFT_LANES(block, cell, cell_count + 1) {
        weft_at(arg.cells, first, grid->first_cell + cell) = cell == 0 ? grid->first_entry : 0;
    }
    weft_barrier(block);
    WEFT_LANES(block, k, old->entry_count) {
        if (!is_free(arg, old->first_entry + k))
            continue;
        const grid_entry entry = weft_at(arg.entries, entry, old->first_entry + k);
        const int32_t row = grid_row(grid, is_disc ? entry.radius : entry.z);
        if (add_to_cell(arg, grid, row, entry.phi) >= MAX_HITS_IN_CELL)
            weft_scalar(arg.status, has_clump) = true;
        if (needs_copy(entry))
            add_to_cell(arg, grid, row, copy_of(entry).phi);
    }
    /* The scan starts from the first entry, and leaves 0 in its place. */
    const int32_t end =
        weft_block_exclusive_scan(block, &weft_at(arg.cells, first, grid->first_cell), cell_count + 1);
    WEFT_ONCE(block) {
        weft_at(arg.cells, first, grid->first_cell) = grid->first_entry;
    }
    WEFT_LANES(block, k, old->entry_count) {
        if (!is_free(arg, old->first_entry + k))
            continue;
        const grid_entry entry = weft_at(arg.entries, entry, old->first_entry + k);
        const entry_details details = weft_at(arg.entries, details, old->first_entry + k);
        const int32_t row = grid_row(grid, is_disc ? entry.radius : entry.z);
        place_entry(arg, grid, row, entry, details);
        if (needs_copy(entry))
            place_entry(arg, grid, row, copy_of(entry), details);
    }
    weft_barrier(block);
    return end - grid->first_entry;
}

WEFT_FUNCTION int32_t entries_in_row(sort_free_hits_arguments arg, const layer_grid *grid, int32_t row) {
    const int32_t cell = grid->first_cell + weft_clamp(row, 0, grid->rows - 1) * grid->columns;
    return weft_at(arg.cells, first, cell + grid->columns) - weft_at(arg.cells, first, cell);
}

/* The mean over a row and its neighbours. Each counts as having one hit more, so that no density is 0. */
WEFT_FUNCTION float density_in_row(sort_free_hits_arguments arg, WEFT_GLOBAL const track_layer *layer,
                                   const layer_grid *grid, int32_t row) {
    const int32_t entries = entries_in_row(arg, grid, row - 1) + entries_in_row(arg, grid, row) +
                            entries_in_row(arg, grid, row + 1);
    const float hits_per_row = 1 + (float)entries * (WEFT_PI / (WEFT_PI + GRID_OVERHANG) / 3);
    const float radius =
        layer->is_disc ? grid->low + ((float)row + 0.5F) / grid->rows_per_mm : layer->position;
    return hits_per_row * grid->rows_per_mm / (2 * WEFT_PI * radius);
}

WEFT_KERNEL_WITH(sort_free_hits, block, arg, GRID_LANES, weft_no_shared, unused) {
    WEFT_FOR(block, once, 1) {
        weft_set_rows(arg.seeds, 0);
    }
    if (weft_scalar(arg.status, has_stopped))
        return;
    WEFT_BLOCKS(block, index, arg.apparatus->layers.count) {
        WEFT_GLOBAL const track_layer *layer = &arg.apparatus->layers.layer[index];
        const layer_grid old = weft_at(arg.grids, grid, index);
        const int32_t first_hit = weft_at(arg.grids, first_hit, index);
        const int32_t free_count = WEFT_BLOCK_SUM(block, k, weft_at(arg.grids, hit_count, index),
                                                  (int32_t)!weft_at(arg.claims, is_taken, first_hit + k));
        layer_grid grid = old;
        grid.first_entry = weft_at(arg.grids, spare_entry, index);
        grid.columns = MIN_GRID_COLUMNS + CELLS_PER_HIT * free_count / grid.rows;
        grid.columns_per_radian = (float)grid.columns / (2 * (WEFT_PI + GRID_OVERHANG));
        grid.entry_count = sort_into_cells(block, arg, &old, &grid, layer->is_disc);
        WEFT_LANES(block, row, grid.rows) {
            weft_at(arg.grids, log_density, index)[row] = rough_log(density_in_row(arg, layer, &grid, row));
        }
        WEFT_ONCE(block) {
            weft_at(arg.grids, grid, index) = grid;
            weft_at(arg.grids, spare_entry, index) = old.first_entry;
        }
    }
}
