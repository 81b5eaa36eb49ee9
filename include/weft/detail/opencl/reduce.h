/* Reductions on OpenCL. A work-item that is alone in its group keeps all the slots. */
#ifndef WEFT_DETAIL_OPENCL_REDUCE_H
#define WEFT_DETAIL_OPENCL_REDUCE_H

#include "../lanes/reduce.h"
#include "../reduce_in_loops.h"

#define WEFT_DETAIL_INDEPENDENT
#define WEFT_DETAIL_KEEP_STORED(variable) (void)(variable)
#define WEFT_DETAIL_SLOTS(type, slots) type slots[WEFT_DETAIL_REDUCTION_SLOTS]
#define WEFT_DETAIL_GET_SLOT(slots, slot, name) ((name) = (slots)[slot])
#define WEFT_DETAIL_SET_SLOT(slots, slot, name) ((slots)[slot] = (name))

/* The scratch may have fewer words than the block has lanes. Then the warps take turns. */
/* clang-format off */
WEFT_FUNCTION ulong weft_detail_word_of_lane(weft_block block, ulong word, int lane) {
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
    return weft_detail_shuffle(word, lane);
WEFT_DETAIL_ON_DEVICE else
    for (int first = 0; first < block.lanes; first += block.scratch_words) {
        const int own = weft_detail_lane(block) - first;
        const bool has_turn = own >= 0 && own < block.scratch_words;
        if (has_turn)
            block.scratch[own] = word;
        weft_barrier(block);
        if (has_turn)
            word = block.scratch[(own & -WEFT_WARP_LANES) + lane % WEFT_WARP_LANES];
        weft_barrier(block);
    }
    return word;
WEFT_DETAIL_ON_DEVICE endif
}
/* clang-format on */

WEFT_FUNCTION ulong weft_detail_word_of_warp(weft_block block, ulong word, int warp) {
    if (weft_detail_lane(block) % WEFT_WARP_LANES == 0)
        block.scratch[weft_detail_lane(block) / WEFT_WARP_LANES] = word;
    weft_barrier(block);
    word = block.scratch[warp];
    weft_barrier(block);
    return word;
}

#define WEFT_DETAIL_REDUCE(block, i, value, combine)          \
    if (WEFT_DETAIL_HAS_ONE_ITEM) {                           \
        WEFT_DETAIL_REDUCE_IN_LOOPS(block, i, value, combine) \
    } else {                                                  \
        WEFT_DETAIL_REDUCE_IN_LANES(block, i, value, combine) \
    }

#endif
