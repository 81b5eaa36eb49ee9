/*
 * Reductions. A chunk is folded from its pieces, and the chunks' results are folded in the same way, so the
 * order of additions depends on nothing but the length. An extreme is found as the least place.
 */
#ifndef WEFT_ALGORITHMS_KERNELS_REDUCE_H
#define WEFT_ALGORITHMS_KERNELS_REDUCE_H

#include "algorithms/kernels/words.h"

enum { REDUCE_LANES = 256 };

/* Each defines reduce_shared and fold_chunk. */
#if defined(WEFT_TARGET_CUDA)
#include "algorithms/cuda/reduce.h"
#elif LANES_ARE_A_LOOP
#include "algorithms/kernels/fold_in_loops.h"
#else
#include "algorithms/kernels/fold_in_lanes.h"
#endif

WORD_KERNEL(weft_reduce_chunks, REDUCE_LANES, reduce_shared) {
    const uint64_t length = weft_length_of(arg.count, arg.live);
    WEFT_BLOCKS(block, chunk, weft_pieces_in(length, WEFT_CHUNK)) {
        const word partial =
            fold_chunk(block, shared, (const WEFT_GLOBAL word *)arg.source + chunk * WEFT_CHUNK,
                       part_before(length, chunk * WEFT_CHUNK, WEFT_CHUNK), arg.fold, arg.order);
        WEFT_ONCE(block) {
            ((WEFT_GLOBAL word *)arg.partials)[chunk] = partial;
        }
    }
}

/* The first index at which a value has this place, of at most COLLECTIVE_LIMIT. */
WEFT_FUNCTION uint64_t find_place(weft_block block, const WEFT_GLOBAL word *values, uint64_t count,
                                  weft_order order, word place) {
    return WEFT_BLOCK_MIN(block, i, (int32_t)count, place_of(order, values[i]) == place ? (uint32_t)i : ~0U);
}

WORD_KERNEL(weft_reduce_finish, REDUCE_LANES, reduce_shared) {
    const uint64_t length = weft_length_of(arg.count, arg.live);
    const WEFT_GLOBAL word *source = (const WEFT_GLOBAL word *)arg.source;
    const WEFT_GLOBAL word *values = arg.partials ? (const WEFT_GLOBAL word *)arg.partials : source;
    const uint64_t count = arg.partials ? weft_pieces_in(length, WEFT_CHUNK) : length;
    const weft_order plain = {0, 0, 0, 0}, order = arg.partials ? plain : arg.order;

    word total = identity_of(arg.fold);
    for (uint64_t first = 0; first < count; first += WEFT_CHUNK)
        total = combine(arg.fold, total,
                        fold_chunk(block, shared, values + first, part_before(count, first, WEFT_CHUNK),
                                   arg.fold, order));

    /* Searches of no elements stand in for a branch, whose barriers PoCL would take minutes to compile. */
    const bool has_index = arg.wants_index && length > 0 && total <= (word)arg.order.last_place;
    const bool has_chunks = has_index && arg.partials;
    const uint64_t chunk = find_place(block, values, has_chunks ? count : 0, plain, total);
    const uint64_t first = has_chunks ? chunk * WEFT_CHUNK : 0;
    const uint64_t offset = find_place(
        block, source + first, has_index ? part_before(length, first, WEFT_CHUNK) : 0, arg.order, total);
    const uint64_t index = has_index ? first + offset : ~(uint64_t)0;
    WEFT_ONCE(block) {
        if (arg.wants_index)
            *(WEFT_GLOBAL uint64_t *)arg.result = index;
        else if (arg.fold == WEFT_FOLD_LEAST)
            *(WEFT_GLOBAL word *)arg.result =
                bits_of_place(arg.order, weft_min(total, (word)arg.order.last_place));
        else
            *(WEFT_GLOBAL word *)arg.result = total;
    }
}

#endif
