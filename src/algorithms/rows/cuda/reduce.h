/* Reducing rows on CUDA. A piece's 32 slots are the lanes of a warp, and so are a chunk's 32 pieces. */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_REDUCE_H
#define WEFT_ALGORITHMS_ROWS_CUDA_REDUCE_H

#include "algorithms/rows/cuda/groups.h"
#include "algorithms/rows/kernels/results.h"

enum { SHORT_REDUCTION = 16, SHORT_PIECE_ROWS = 4 };

typedef struct folding {
    uint32_t fold; /* a constant */
    bool wants_index;
    weft_order order;
} folding;

/* Loads `terms[i]` from `first + i * stride`. What lies past `count` is the identity. */
WEFT_FUNCTION void load_terms(folding how, word *terms, int loads, const word *values, int first, int stride,
                              int count) {
    const word padding = how.fold == WEFT_FOLD_LEAST ? bits_of_place(how.order, identity_of(how.fold)) : 0;
#pragma unroll
    for (int i = 0; i < loads; i++)
        terms[i] = i * stride < count - first ? (values + first)[i * stride] : padding;
#pragma unroll
    for (int i = 0; i < loads; i++)
        terms[i] = how.fold == WEFT_FOLD_LEAST ? place_of(how.order, terms[i]) : terms[i];
}

WEFT_FUNCTION uint32_t find_term(const word *terms, int count, word wanted) {
    uint32_t found = 0;
#pragma unroll
    for (int i = count - 1; i >= 0; i--)
        found = terms[i] == wanted ? i : found;
    return found;
}

/* The slots past a short row's are zero, so the fold in halves starts lower down. */
WEFT_FUNCTION folded fold_in_lane(folding how, const word *values, int count, int slots) {
    word terms[SHORT_REDUCTION], sums[SHORT_REDUCTION];
    load_terms(how, terms, slots, values, 0, 1, count);
#pragma unroll
    for (int i = 0; i < slots; i++)
        sums[i] = terms[i];
#pragma unroll
    for (int width = slots / 2; width > 0; width /= 2) {
#pragma unroll
        for (int i = 0; i < SHORT_REDUCTION / 2; i++) {
            if (i < width)
                sums[i] = combine(how.fold, sums[i], sums[i + width]);
        }
    }
    const word value = combine(how.fold, identity_of(how.fold), sums[0]); /* a sum is never -0.0 */
    return {value, how.fold == WEFT_FOLD_LEAST && how.wants_index ? find_term(terms, slots, value) : 0};
}

WEFT_FUNCTION folded fold_across_lanes(folding how, folded own) {
    folded all = {fold_lanes(how.fold, own.value, WARP), 0};
    if (how.fold == WEFT_FOLD_LEAST && how.wants_index)
        all.index =
            (uint32_t)fold_lanes(WEFT_FOLD_LEAST, own.value == all.value ? own.index : NO_INDEX, WARP);
    return all;
}

WEFT_FUNCTION folded fold_piece(folding how, const word *values, int first, int count, int loads) {
    word terms[WEFT_PIECE_ROWS];
    load_terms(how, terms, loads, values, first + lane_in_warp(), WARP, count);
    folded own = {identity_of(how.fold), 0};
#pragma unroll
    for (int i = 0; i < loads; i++)
        own.value = combine(how.fold, own.value, terms[i]);
    if (how.fold == WEFT_FOLD_LEAST && how.wants_index)
        own.index = first + lane_in_warp() + WARP * find_term(terms, loads, own.value);
    return fold_across_lanes(how, own);
}

/* These two fold at most a chunk. */
WEFT_FUNCTION folded fold_in_warp(folding how, const word *values, int count) {
    if (count <= SHORT_PIECE_ROWS * WARP)
        return fold_piece(how, values, 0, count, SHORT_PIECE_ROWS);
    folded own = {identity_of(how.fold), NO_INDEX};
#pragma unroll 1
    for (int first = 0; first < count; first += WEFT_PIECE) {
        const folded piece = fold_piece(how, values, first, count, WEFT_PIECE_ROWS);
        if (first == lane_in_warp() * WEFT_PIECE)
            own = piece;
    }
    return fold_across_lanes(how, own);
}

WEFT_FUNCTION folded fold_in_block(folding how, const word *values, int count) {
    __shared__ folded pieces[WEFT_CHUNK_PIECES];
#pragma unroll 1
    for (int first = warp_in_block() * WEFT_PIECE; first < count; first += ROW_WARPS * WEFT_PIECE) {
        const folded piece = fold_piece(how, values, first, count, WEFT_PIECE_ROWS);
        if (lane_in_warp() == 0)
            pieces[first / WEFT_PIECE] = piece;
    }
    __syncthreads();
    folded own = {identity_of(how.fold), NO_INDEX};
    if (lane_in_warp() * WEFT_PIECE < count)
        own = pieces[lane_in_warp()];
    __syncthreads();
    return fold_across_lanes(how, own);
}

WEFT_FUNCTION folded reduce_group(uint32_t fold, const row_arguments *arg, row own) {
    const folding how = {fold, arg->index_bytes != 0, arg->order};
    const bool is_short = own.count <= SHORT_REDUCTION;
    const int count = is_short ? own.count : 0;
    folded result = __all_sync(ALL_LANES, count <= SHORT_REDUCTION / 2)
                        ? fold_in_lane(how, source_of(arg, own), count, SHORT_REDUCTION / 2)
                        : fold_in_lane(how, source_of(arg, own), count, SHORT_REDUCTION);
    FOR_LANES_WHERE(lane, !is_short) {
        const row other = row_of_lane(own, lane);
        const folded of_other = fold_in_warp(how, source_of(arg, other), other.count);
        if (lane == lane_in_warp())
            result = of_other;
    }
    return result;
}

WEFT_FUNCTION void reduce_tile(uint32_t fold, const row_arguments *arg, tile part) {
    folding how = {fold, arg->index_bytes != 0, arg->order};
    folded total = fold_in_block(how, source_of(arg, part.whole) + part.first, part.count);
    if (part.count < part.whole.count) {
        if (!__syncthreads_or(threadIdx.x == 0 && is_last_to_report(arg, part, total)))
            return;
        how.order = weft_order{};
        total = {identity_of(fold), NO_INDEX};
        const uint32_t first = part.entry - part.number, end = first + tiles_of(arg, part.whole.count);
        for (uint32_t entry = first; entry < end; entry += WEFT_CHUNK) {
            const word *partials = (const word *)arg->partials + entry;
            total = add_partials(arg, total,
                                 fold_in_block(how, partials, part_before(end, entry, WEFT_CHUNK)), entry);
        }
    }
    if (threadIdx.x == 0)
        store_result(arg, part.row_number, part.whole.count, total);
}

/* Calls a function whose first parameter is the fold, with that as a constant. */
#define WITH_FOLD(arg, function, ...)                                                \
    ((arg)->fold == WEFT_FOLD_LEAST      ? function(WEFT_FOLD_LEAST, __VA_ARGS__)    \
     : (arg)->fold == WEFT_FOLD_REAL_SUM ? function(WEFT_FOLD_REAL_SUM, __VA_ARGS__) \
                                         : function(WEFT_FOLD_INTEGER_SUM, __VA_ARGS__))

WEFT_FUNCTION void reduce_rows(weft_block block, const row_arguments *arg) {
    FOR_GROUPS(block, arg, first) {
        row own;
        const bool is_taken = take_row_of_lane(block, arg, first, &own);
        const folded result = WITH_FOLD(arg, reduce_group, arg, own);
        if (is_taken)
            store_result(arg, first + lane_in_warp(), own.count, result);
    }
}

WEFT_FUNCTION folded reduce_in_block(uint32_t fold, const row_arguments *arg, row own) {
    return fold_in_block({fold, arg->index_bytes != 0, arg->order}, source_of(arg, own), own.count);
}

/* A faulty row is left for reduce_rows to report. */
WEFT_FUNCTION void reduce_rows_in_blocks(const row_arguments *arg) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *arg->list = weft_tile_list{};
    if (blockIdx.x >= weft_length_of(arg->count, arg->live))
        return;
    row_faults faults;
    const row own = find_row(arg, blockIdx.x, &faults);
    if (faults.lies_outside || own.count <= arg->long_row || own.count > arg->block_row)
        return;
    const folded result = WITH_FOLD(arg, reduce_in_block, arg, own);
    if (threadIdx.x == 0)
        store_result(arg, blockIdx.x, own.count, result);
}

WEFT_FUNCTION void reduce_tiles(weft_block, const row_arguments *arg) {
    FOR_TILES(arg, entry) {
        const tile part = find_tile(arg, entry);
        WITH_FOLD(arg, reduce_tile, arg, part);
    }
}

#endif
