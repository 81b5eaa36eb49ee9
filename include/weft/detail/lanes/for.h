/* WEFT_FOR, for targets whose lanes are threads: neighbouring lanes take neighbouring indices. */
#ifndef WEFT_DETAIL_LANES_FOR_H
#define WEFT_DETAIL_LANES_FOR_H

#define WEFT_FOR(block, i, count)                                                                           \
    WEFT_DETAIL_THEN_MEET                                                                                   \
    WEFT_DETAIL_KEEP_ROLLED                                                                                 \
    for (weft_index                                                                                         \
             i = weft_block_index(block) * (weft_index)(block).lanes + (weft_index)weft_detail_lane(block), \
             weft_end_##i = WEFT_DETAIL_STEPS(count);                                                       \
         i < weft_end_##i; i += weft_block_count(block) * (weft_index)(block).lanes)                        \
    WEFT_DETAIL_LANE_BODY(block, i)

#endif
