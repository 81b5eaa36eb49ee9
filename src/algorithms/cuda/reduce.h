/* A chunk's fold on CUDA: the same additions as elsewhere, with 16-byte loads and a few lanes to a piece. */
#ifndef WEFT_ALGORITHMS_CUDA_REDUCE_H
#define WEFT_ALGORITHMS_CUDA_REDUCE_H

#include "algorithms/cuda/tiles.h"

enum { PIECE_LANES = WEFT_PIECE_SLOTS / VECTOR, ROWS_IN_FLIGHT = 8 };

typedef struct reduce_shared {
    word pieces[WEFT_CHUNK_PIECES];
} reduce_shared;

WEFT_FUNCTION word fold_piece(const word *values, int first, int count, uint32_t fold, weft_order order) {
    const word padding = fold == WEFT_FOLD_LEAST ? bits_of_place(order, identity_of(fold)) : 0;
    word slots[VECTOR];
#pragma unroll
    for (int k = 0; k < VECTOR; k++)
        slots[k] = identity_of(fold);
#pragma unroll 1
    for (int done = 0; done < WEFT_PIECE_ROWS; done += ROWS_IN_FLIGHT) {
        vector rows[ROWS_IN_FLIGHT];
        load_rows(rows, ROWS_IN_FLIGHT, values, first + done * WEFT_PIECE_SLOTS, WEFT_PIECE_SLOTS, count,
                  count == WEFT_CHUNK, padding);
#pragma unroll
        for (int i = 0; i < ROWS_IN_FLIGHT * VECTOR; i++) {
            const word bits = rows[i / VECTOR].words[i % VECTOR];
            slots[i % VECTOR] =
                combine(fold, slots[i % VECTOR], fold == WEFT_FOLD_LEAST ? place_of(order, bits) : bits);
        }
    }
#pragma unroll
    for (int k = 0; k < VECTOR; k++)
        slots[k] = fold_lanes(fold, slots[k], PIECE_LANES);
#pragma unroll
    for (int k = 0; k < VECTOR - 2; k++)
        slots[k] = combine(fold, slots[k], slots[k + VECTOR / 2]);
    return combine(fold, slots[0], slots[1]);
}

WEFT_FUNCTION word fold_chunk_as(reduce_shared *shared, const word *values, int count, uint32_t fold,
                                 weft_order order) {
#pragma unroll 1
    for (int piece = threadIdx.x / PIECE_LANES; piece < WEFT_CHUNK_PIECES;
         piece += REDUCE_LANES / PIECE_LANES) {
        const word folded =
            fold_piece(values, piece * WEFT_PIECE + threadIdx.x % PIECE_LANES * VECTOR, count, fold, order);
        if (threadIdx.x % PIECE_LANES == 0)
            shared->pieces[piece] = folded;
    }
    __syncthreads();
    const word of_piece = shared->pieces[lane_in_warp()];
    __syncthreads();
    return fold_lanes(fold, of_piece, WEFT_CHUNK_PIECES);
}

WEFT_FUNCTION word fold_chunk(weft_block, reduce_shared *shared, const word *values, int32_t count,
                              uint32_t fold, weft_order order) {
    if (fold == WEFT_FOLD_REAL_SUM)
        return fold_chunk_as(shared, values, count, WEFT_FOLD_REAL_SUM, order);
    if (fold == WEFT_FOLD_LEAST)
        return fold_chunk_as(shared, values, count, WEFT_FOLD_LEAST, order);
    return fold_chunk_as(shared, values, count, WEFT_FOLD_INTEGER_SUM, order);
}

#endif
