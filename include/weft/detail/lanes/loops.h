/* The loops, for targets whose lanes are threads. The target gives weft_detail_lane and block.lanes. */
#ifndef WEFT_DETAIL_LANES_LOOPS_H
#define WEFT_DETAIL_LANES_LOOPS_H

/* Stands between a lane loop and its body, where the check device watches how the body is left. */
#ifndef WEFT_DETAIL_LANE_BODY
#define WEFT_DETAIL_LANE_BODY(block, name)
#endif

/* Stands before a lane loop, for a target that must do something once its lanes are through. */
#ifndef WEFT_DETAIL_THEN_MEET
#define WEFT_DETAIL_THEN_MEET
#endif

#define WEFT_BLOCKS(block, i, count)                                                                        \
    WEFT_DETAIL_KEEP_ROLLED                                                                                 \
    for (weft_index i = weft_block_index(block), weft_end_##i = WEFT_DETAIL_STEPS(count); i < weft_end_##i; \
         i += weft_block_count(block))

#define WEFT_LANES(block, i, count)                                                                     \
    WEFT_DETAIL_THEN_MEET                                                                               \
    WEFT_DETAIL_KEEP_ROLLED                                                                             \
    for (__typeof__((count) + 0) i = weft_detail_lane(block), weft_end_##i = (count); i < weft_end_##i; \
         i += (block).lanes)                                                                            \
    WEFT_DETAIL_LANE_BODY(block, i)

#define WEFT_ONCE(block)                                                            \
    WEFT_DETAIL_THEN_MEET                                                           \
    for (int weft_once_ = weft_detail_lane(block) == 0; weft_once_; weft_once_ = 0) \
    WEFT_DETAIL_LANE_BODY(block, once)

#endif
