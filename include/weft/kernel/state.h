/**
 * State of a lane: variables that each lane keeps across lane loops and barriers. They are registers on a
 * GPU, and on a CPU arrays with an element for each lane, laid out for the vectoriser. These macros stand in
 * a kernel's own body, where the number of lanes is known, and not in a helper.
 *
 *     WEFT_LANE_STATE(float[4], sums);
 *     WEFT_EACH_LANE(block, lane, sums)
 *         sums[0] += shared->values[lane];
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_STATE_H
#define WEFT_KERNEL_STATE_H

#include WEFT_DETAIL_TARGET_HEADER(state.h)

/** Gives each lane a `name` of any `type`, an array's too. It starts as zero. For uniform code. */
#define WEFT_LANE_STATE(type, name) \
    WEFT_DETAIL_NAMED_STATE(type, weft_lane_state_, name, WEFT_DETAIL_LANE_SLOTS)

/**
 * WEFT_EACH_LANE(block, lane, states...) is a lane loop over exactly the block's lanes, in which the int
 * `lane` is always the same lane. In its body, the states that it lists are that lane's variables.
 */
#define WEFT_EACH_LANE(block, ...)                                                          \
    WEFT_DETAIL_EACH_LANE(block, weft_lane_)                                                \
    WEFT_DETAIL_LET(const int, WEFT_DETAIL_HEAD(__VA_ARGS__), weft_lane_)                   \
    WEFT_DETAIL_WITH_STATES(weft_lane_state_, WEFT_DETAIL_SLOT_OF(weft_lane_), __VA_ARGS__) \
    WEFT_DETAIL_LANE_BODY(block, lane)

/**
 * WEFT_EACH_LANE_2D(block, x, y, width, states...) is the same loop, with the lane `y * width + x`. The
 * constant `width` must divide the block's lanes.
 */
#define WEFT_EACH_LANE_2D(block, x, y, ...)                                                                \
    WEFT_DETAIL_EACH_LANE_2D(block, x, y, WEFT_DETAIL_DIVISOR_OF_LANES(WEFT_DETAIL_HEAD(__VA_ARGS__)))     \
    WEFT_DETAIL_WITH_STATES(weft_lane_state_, WEFT_DETAIL_SLOT_OF(y *(WEFT_DETAIL_HEAD(__VA_ARGS__)) + x), \
                            __VA_ARGS__)                                                                   \
    WEFT_DETAIL_LANE_BODY(block, lane)

#endif
