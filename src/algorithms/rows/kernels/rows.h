/* Finding rows, and listing and finding the tiles of long ones. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_ROWS_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_ROWS_H

#include "algorithms/kernels/units.h"
#include "algorithms/kernels/words.h"
#include "algorithms/rows/plans.h"

typedef ARGUMENTS_OF(weft_reduce_rows) row_arguments;

/* A row's length, and where it starts in each span. */
typedef struct row {
    uint32_t count;
    uint32_t source, target, source_values, target_values;
} row;

WEFT_FUNCTION uint32_t count_of_row(const WEFT_GLOBAL uint32_t *starts, const WEFT_GLOBAL uint32_t *counts,
                                    uint64_t number) {
    return counts ? counts[number] : starts[number + 1] - starts[number];
}

WEFT_FUNCTION bool lies_within(uint32_t start, uint32_t count, uint32_t capacity) {
    return count == 0 || (uint64_t)start + count <= capacity;
}

typedef struct row_faults {
    bool lies_outside, differs;
} row_faults;

/* Where the source's row starts in another span. */
WEFT_FUNCTION uint32_t start_in(const WEFT_GLOBAL uint32_t *starts, const WEFT_GLOBAL uint32_t *counts,
                                uint32_t capacity, uint64_t number, row found, row_faults *faults) {
    if (!starts)
        return found.source;
    faults->lies_outside |= !lies_within(starts[number], found.count, capacity);
    faults->differs |= count_of_row(starts, counts, number) != found.count;
    return starts[number];
}

#define START_IN(span) \
    start_in(arg->span##_starts, arg->span##_counts, arg->span##_capacity, number, found, faults)

WEFT_FUNCTION row find_row(const row_arguments *arg, uint64_t number, row_faults *faults) {
    row found = {count_of_row(arg->source_starts, arg->source_counts, number), arg->source_starts[number], 0,
                 0, 0};
    faults->lies_outside = !lies_within(found.source, found.count, arg->source_capacity);
    faults->differs = false;
    found.target = START_IN(target);
    found.source_values = START_IN(source_values);
    found.target_values = START_IN(target_values);
    return found;
}

WEFT_FUNCTION uint32_t tiles_of(const row_arguments *arg, uint32_t count) {
    return ((count - 1) >> arg->tile_bits) + 1;
}

/* Rows that do not overlap always fit in the list. If they do not fit, later kernels take it as empty. */
WEFT_FUNCTION void list_tiles(weft_block block, const row_arguments *arg, uint64_t number, uint32_t count) {
    const uint32_t tiles = tiles_of(arg, count);
    const uint64_t first = weft_atomic_add(&arg->list->count, (uint64_t)tiles, WEFT_GRID, WEFT_RELAXED);
    const bool rows_do_not_overlap = first + tiles <= arg->tile_capacity;
    if (!weft_assert(block, rows_do_not_overlap))
        return;
    if (tiles > 1)
        weft_atomic_max(&arg->list->longest, (uint64_t)count, WEFT_GRID, WEFT_RELAXED);
    for (uint32_t i = 0; i < tiles; i++) {
        const weft_row_tile listed = {number, i, 0};
        arg->tiles[first + i] = listed;
    }
}

/* Checks a row, and lists it if it is long. Says whether it is left for the caller to deal with. */
WEFT_FUNCTION bool take_row(weft_block block, const row_arguments *arg, uint64_t number, row *taken) {
    row_faults faults;
    *taken = find_row(arg, number, &faults);
    const bool row_lies_within_its_values = !faults.lies_outside,
               row_has_the_length_of_the_source = !faults.differs;
    if (!weft_assert(block, row_has_the_length_of_the_source) ||
        !weft_assert(block, row_lies_within_its_values))
        taken->count = 0;
    if (taken->count <= arg->long_row)
        return true;
    if (taken->count > arg->block_row)
        list_tiles(block, arg, number, taken->count);
    return false;
}

WEFT_FUNCTION uint32_t listed_tiles(const row_arguments *arg) {
    return arg->list->count <= arg->tile_capacity ? (uint32_t)arg->list->count : 0;
}

typedef struct tile {
    row whole;
    uint64_t row_number;
    uint32_t entry, number; /* in the list, and in the row */
    uint32_t first, count;  /* of its elements, in the row */
} tile;

WEFT_FUNCTION tile find_tile(const row_arguments *arg, uint32_t entry) {
    row_faults faults;
    tile found;
    found.entry = entry;
    found.row_number = arg->tiles[entry].row;
    found.number = arg->tiles[entry].number;
    found.whole = find_row(arg, found.row_number, &faults);
    found.first = found.number << arg->tile_bits;
    found.count = weft_min(found.whole.count - found.first, 1U << arg->tile_bits);
    return found;
}

WEFT_FUNCTION bool is_last_tile(tile part) {
    return part.first + part.count == part.whole.count;
}

WEFT_FUNCTION const WEFT_GLOBAL word *source_of(const row_arguments *arg, row own) {
    return (const WEFT_GLOBAL word *)arg->source + own.source;
}

WEFT_FUNCTION WEFT_GLOBAL word *target_of(const row_arguments *arg, row own) {
    return (WEFT_GLOBAL word *)arg->target + own.target;
}

#endif
