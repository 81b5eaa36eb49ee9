/* The result of reducing a row, and the partial results of a long row's tiles. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_RESULTS_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_RESULTS_H

#include "algorithms/rows/kernels/rows.h"

#define NO_INDEX 0xFFFFFFFFU

/* A sum, or the least place and the first index at which it is found. */
typedef struct folded {
    word value;
    uint32_t index;
} folded;

WEFT_FUNCTION void store_result(const row_arguments *arg, uint64_t number, uint32_t count, folded result) {
    const word last_place = (word)arg->order.last_place;
    if (arg->index_bytes)
        store_index(arg->target, arg->index_bytes, number,
                    count > 0 && result.value <= last_place ? result.index : ~(uint64_t)0);
    else if (arg->fold == WEFT_FOLD_LEAST)
        ((WEFT_GLOBAL word *)arg->target)[number] =
            bits_of_place(arg->order, weft_min(result.value, last_place));
    else
        ((WEFT_GLOBAL word *)arg->target)[number] = result.value;
}

/* Keeps a tile's result, and says whether all the others of its row are there already. */
WEFT_FUNCTION bool is_last_to_report(const row_arguments *arg, tile part, folded partial) {
    ((WEFT_GLOBAL word *)arg->partials)[part.entry] = partial.value;
    arg->partial_indices[part.entry] = part.first + partial.index;
    WEFT_GLOBAL uint32_t *finished = &arg->tiles[part.entry - part.number].finished;
    return weft_atomic_add(finished, 1U, WEFT_GRID, WEFT_ACQ_REL) + 1 == tiles_of(arg, part.whole.count);
}

/* Takes in `later`, the fold of the partials from `entry` on. */
WEFT_FUNCTION folded add_partials(const row_arguments *arg, folded total, folded later, uint32_t entry) {
    if (arg->index_bytes && (total.index == NO_INDEX || later.value < total.value))
        total.index = arg->partial_indices[entry + later.index];
    total.value = combine(arg->fold, total.value, later.value);
    return total;
}

#endif
