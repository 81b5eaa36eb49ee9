/* A chunk's fold where lanes are threads: a lane for each slot, then one for each piece, then one. */
#ifndef WEFT_ALGORITHMS_KERNELS_FOLD_IN_LANES_H
#define WEFT_ALGORITHMS_KERNELS_FOLD_IN_LANES_H

typedef struct reduce_shared {
    word slots[WEFT_CHUNK_PIECES][WEFT_PIECE_SLOTS + 1]; /* the spare keeps pieces in different banks */
    word pieces[WEFT_CHUNK_PIECES];
    word chunk;
} reduce_shared;

WEFT_FUNCTION word fold_in_halves(uint32_t fold, WEFT_SHARED word *words, int count) {
    for (int width = count / 2; width > 0; width /= 2) {
        for (int i = 0; i < width; i++)
            words[i] = combine(fold, words[i], words[i + width]);
    }
    return words[0];
}

WEFT_FUNCTION word fold_chunk(weft_block block, WEFT_SHARED reduce_shared *shared,
                              const WEFT_GLOBAL word *values, int32_t count, uint32_t fold,
                              weft_order order) {
    WEFT_LANES(block, k, WEFT_CHUNK_PIECES * WEFT_PIECE_SLOTS) {
        const int32_t piece = k / WEFT_PIECE_SLOTS, slot = k % WEFT_PIECE_SLOTS,
                      end = weft_min(count, (piece + 1) * WEFT_PIECE);
        word folded = identity_of(fold);
        for (int32_t i = piece * WEFT_PIECE + slot; i < end; i += WEFT_PIECE_SLOTS)
            folded = combine(fold, folded, fold == WEFT_FOLD_LEAST ? place_of(order, values[i]) : values[i]);
        shared->slots[piece][slot] = folded;
    }
    weft_barrier(block);
    WEFT_LANES(block, piece, WEFT_CHUNK_PIECES) {
        shared->pieces[piece] = fold_in_halves(fold, shared->slots[piece], WEFT_PIECE_SLOTS);
    }
    weft_barrier(block);
    WEFT_ONCE(block) {
        shared->chunk = fold_in_halves(fold, shared->pieces, WEFT_CHUNK_PIECES);
    }
    weft_barrier(block);
    return shared->chunk;
}

#endif
