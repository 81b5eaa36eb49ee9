/* Reductions on CUDA. */
#ifndef WEFT_DETAIL_CUDA_REDUCE_H
#define WEFT_DETAIL_CUDA_REDUCE_H

#include "../lanes/reduce.h"

WEFT_FUNCTION uint64_t weft_detail_word_of_lane(weft_block, uint64_t word, int lane) {
    return __shfl_sync(~0U, word, lane);
}

WEFT_FUNCTION uint64_t weft_detail_word_of_warp(weft_block block, uint64_t word, int warp) {
    if (block.lanes > WEFT_WARP_LANES)
        word = weft_detail_gather_warps(block, word, word);
    return __shfl_sync(~0U, word, warp);
}

#define WEFT_DETAIL_REDUCE WEFT_DETAIL_REDUCE_IN_LANES

#endif
