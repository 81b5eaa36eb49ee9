/* Reductions on the check device, whose lanes pass words through its scratch. */
#ifndef WEFT_DETAIL_CHECK_REDUCE_H
#define WEFT_DETAIL_CHECK_REDUCE_H

#include "../lanes/reduce.h"

WEFT_FUNCTION uint64_t weft_detail_exchange(weft_block block, uint64_t word, int source) {
    weft_detail_scratch(block)[weft_detail_lane(block)] = word;
    weft_barrier(block);
    word = weft_detail_scratch(block)[source];
    weft_barrier(block);
    return word;
}

WEFT_FUNCTION uint64_t weft_detail_word_of_lane(weft_block block, uint64_t word, int lane) {
    return weft_detail_exchange(block, word,
                                (weft_detail_lane(block) & -WEFT_WARP_LANES) + lane % WEFT_WARP_LANES);
}

WEFT_FUNCTION uint64_t weft_detail_word_of_warp(weft_block block, uint64_t word, int warp) {
    return weft_detail_exchange(block, word, warp * WEFT_WARP_LANES);
}

#define WEFT_DETAIL_REDUCE WEFT_DETAIL_REDUCE_IN_LANES

#endif
