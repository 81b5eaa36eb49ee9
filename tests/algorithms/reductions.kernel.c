/* Reductions of a struct of mixed fields, whose sums round differently in any other order. */
#include <weft/kernel.h>

#include "reductions.h"

WEFT_FUNCTION summary join(summary left, summary right) {
    const bool takes_right =
        right.least < left.least || (right.least == left.least && right.where < left.where);
    const summary joined = {left.wide_sum + right.wide_sum, left.sum + right.sum,
                            takes_right ? right.least : left.least, takes_right ? right.where : left.where,
                            left.count + right.count};
    return joined;
}

WEFT_FUNCTION summary summary_of(float value, uint32_t index) {
    const summary of_one = {value / 3.0, value, value, index, 1};
    return of_one;
}

WEFT_FUNCTION summary no_summary(void) {
    const summary none = {0, 0, WEFT_INFINITY, UINT32_MAX, 0};
    return none;
}

WEFT_DEFINE_REDUCTION(summarise, i, arg, summary, join, no_summary(), POINTER(const float, values),
                      POINTER(uint8_t, visits)) {
    arg.visits[i]++;
    return summary_of(arg.values[i], (uint32_t)i);
}

/* Every lane reports the result, as all must get it. */
#define SUMMARISE_IN_BLOCK(lanes)                                                                          \
    WEFT_DEFINE_KERNEL_WITH(summarise_in_##lanes, block, arg, lanes, weft_no_shared, shared,               \
                            POINTER(const float, values), POINTER(summary, results),                       \
                            VALUE(int32_t, count)) {                                                       \
        const summary all = WEFT_BLOCK_REDUCE(block, i, arg.count, summary_of(arg.values[i], (uint32_t)i), \
                                              join, no_summary());                                         \
        WEFT_LANES(block, lane, lanes)                                                                     \
            arg.results[lane] = all;                                                                       \
    }

SUMMARISE_IN_BLOCK(32)
SUMMARISE_IN_BLOCK(96)
SUMMARISE_IN_BLOCK(512)

WEFT_FUNCTION colour brighter(colour left, colour right) {
    const colour both = {{(uint8_t)weft_max(left.parts[0], right.parts[0]),
                          (uint8_t)weft_max(left.parts[1], right.parts[1]),
                          (uint8_t)weft_max(left.parts[2], right.parts[2])}};
    return both;
}

WEFT_DEFINE_REDUCTION(brightest, i, arg, colour, brighter, {0}, POINTER(const colour, pixels)) {
    return arg.pixels[i];
}

#define PLUS(left, right) ((left) + (right))
WEFT_REDUCTION(sum_indices, i, arg, PLUS, 0) {
    return i * arg.factor;
}
