/* Reducing on one lane, with the additions in the order of kernels/reduce.h. */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_REDUCE_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_REDUCE_H

#include "algorithms/rows/kernels/results.h"

enum { SHORT_SUM = 8 };

/* `count` is a constant power of two. */
WEFT_FUNCTION real sum_in_halves(real *sums, int count) {
    WEFT_UNROLL
    for (int width = WEFT_PIECE_SLOTS / 2; width > 0; width /= 2) {
        for (int i = 0; i < width && width < count; i++)
            sums[i] += sums[i + width];
    }
    return sums[0];
}

/* The slots past `slots` would hold zero, and adding those changes nothing. */
WEFT_FUNCTION real sum_piece(const WEFT_GLOBAL real *values, int32_t count, int slots) {
    real sums[WEFT_PIECE_SLOTS];
    for (int i = 0; i < slots; i++)
        sums[i] = 0;
    for (; count > slots; count -= slots, values += slots) {
        for (int i = 0; i < slots; i++)
            sums[i] += values[i];
    }
    WEFT_UNROLL_BY(1)
    for (int i = 0; i < slots; i++)
        sums[i] += i < count ? values[i] : 0;
    return sum_in_halves(sums, slots);
}

WEFT_FUNCTION real sum_chunk(const WEFT_GLOBAL real *values, int32_t count) {
    if (count <= SHORT_SUM)
        return sum_piece(values, count, SHORT_SUM);
    if (count <= WEFT_PIECE)
        return sum_piece(values, count, WEFT_PIECE_SLOTS);
    real pieces[WEFT_CHUNK_PIECES] = {0};
    for (int32_t first = 0; first < count; first += WEFT_PIECE)
        pieces[first / WEFT_PIECE] =
            sum_piece(values + first, weft_min(count - first, (int32_t)WEFT_PIECE), WEFT_PIECE_SLOTS);
    return sum_in_halves(pieces, WEFT_CHUNK_PIECES);
}

/* The index is found in a second pass, as both then vectorise. */
WEFT_FUNCTION folded find_least(const WEFT_GLOBAL word *values, uint32_t count, weft_order order,
                                bool wants_index) {
    folded least = {identity_of(WEFT_FOLD_LEAST), NO_INDEX};
    for (uint32_t i = 0; i < count; i++)
        least.value = weft_min(least.value, place_of(order, values[i]));
    for (uint32_t i = 0; wants_index && i < count; i++)
        least.index = weft_min(least.index, i | (0U - (place_of(order, values[i]) != least.value)));
    return least;
}

/* Folds at most a chunk. */
WEFT_FUNCTION folded fold_in_lane(const row_arguments *arg, const WEFT_GLOBAL word *values, uint32_t count,
                                  weft_order order) {
    if (arg->fold == WEFT_FOLD_LEAST)
        return find_least(values, count, order, arg->index_bytes != 0);
    folded sum = {0, 0};
    if (arg->fold == WEFT_FOLD_REAL_SUM)
        sum.value = word_of(sum_chunk((const WEFT_GLOBAL real *)values, (int32_t)count));
    for (uint32_t i = 0; arg->fold == WEFT_FOLD_INTEGER_SUM && i < count; i++)
        sum.value += values[i];
    return sum;
}

WEFT_FUNCTION void reduce_row(const row_arguments *arg, uint64_t number, row own) {
    store_result(arg, number, own.count, fold_in_lane(arg, source_of(arg, own), own.count, arg->order));
}

WEFT_FUNCTION void reduce_tile(const row_arguments *arg, tile part) {
    const folded partial = fold_in_lane(arg, source_of(arg, part.whole) + part.first, part.count, arg->order);
    if (!is_last_to_report(arg, part, partial))
        return;
    const weft_order plain = {0, 0, 0, 0};
    folded total = {identity_of(arg->fold), NO_INDEX};
    const uint32_t first = part.entry - part.number, end = first + tiles_of(arg, part.whole.count);
    for (uint32_t entry = first; entry < end; entry += WEFT_CHUNK) {
        const WEFT_GLOBAL word *partials = (const WEFT_GLOBAL word *)arg->partials + entry;
        total = add_partials(
            arg, total, fold_in_lane(arg, partials, (uint32_t)part_before(end, entry, WEFT_CHUNK), plain),
            entry);
    }
    store_result(arg, part.row_number, part.whole.count, total);
}

#endif
