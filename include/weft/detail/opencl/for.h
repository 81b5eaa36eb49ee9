/* WEFT_FOR. Neighbouring work-items take neighbouring indices, and one that is alone takes a stretch of them.
 */
#ifndef WEFT_DETAIL_OPENCL_FOR_H
#define WEFT_DETAIL_OPENCL_FOR_H

WEFT_FUNCTION weft_index weft_detail_stretch_start(weft_block block, weft_index index, weft_index count) {
    return index * (count / weft_block_count(block)) + min(index, count % weft_block_count(block));
}

WEFT_FUNCTION weft_index weft_detail_for_first(weft_block block, weft_index count) {
    return WEFT_DETAIL_HAS_ONE_ITEM ? weft_detail_stretch_start(block, weft_block_index(block), count)
                                    : weft_block_index(block) * block.lanes + weft_detail_lane(block);
}

WEFT_FUNCTION weft_index weft_detail_for_end(weft_block block, weft_index count) {
    return WEFT_DETAIL_HAS_ONE_ITEM ? weft_detail_stretch_start(block, weft_block_index(block) + 1, count)
                                    : count;
}

WEFT_FUNCTION weft_index weft_detail_for_step(weft_block block) {
    return WEFT_DETAIL_HAS_ONE_ITEM ? 1 : weft_block_count(block) * block.lanes;
}

#define WEFT_FOR(block, i, count)                                              \
    WEFT_DETAIL_THEN_MEET                                                      \
    for (weft_index weft_count_##i = WEFT_DETAIL_STEPS(count),                 \
                    i = weft_detail_for_first(block, weft_count_##i),          \
                    weft_end_##i = weft_detail_for_end(block, weft_count_##i); \
         i < weft_end_##i; i += weft_detail_for_step(block))

#endif
