/* A chunk's fold on a CPU, where a piece's slots stay in vector registers. */
#ifndef WEFT_ALGORITHMS_KERNELS_FOLD_IN_LOOPS_H
#define WEFT_ALGORITHMS_KERNELS_FOLD_IN_LOOPS_H

typedef weft_no_shared reduce_shared;

WEFT_FUNCTION word fold_chunk(weft_block block, reduce_shared *shared, const word *values, int32_t count,
                              uint32_t fold, weft_order order) {
    (void)shared;
    if (fold == WEFT_FOLD_INTEGER_SUM)
        return WEFT_BLOCK_SUM(block, i, count, values[i]);
    if (fold == WEFT_FOLD_LEAST)
        return WEFT_BLOCK_MIN(block, i, count, place_of(order, values[i]));

    /* A block's sum of floats has the slots and the folding of a piece. */
    real pieces[WEFT_CHUNK_PIECES] = {0};
    const real *piece = (const real *)values;
    const int32_t whole = count / WEFT_PIECE;
    for (int32_t number = 0; number < whole; number++, piece += WEFT_PIECE)
        pieces[number] = WEFT_BLOCK_SUM(block, i, WEFT_PIECE, piece[i]);
    if (count % WEFT_PIECE)
        pieces[whole] = WEFT_BLOCK_SUM(block, i, count % WEFT_PIECE, piece[i]);
    return word_of(WEFT_BLOCK_SUM(block, i, WEFT_CHUNK_PIECES, pieces[i]));
}

#endif
