/**
 * Reductions of any type of up to 1 KiB, with any operation, in a block and over a grid.
 *
 * `combine` names a WEFT_FUNCTION or a macro that takes two values of the type and returns one. It must be
 * associative and commutative, but for rounding. `identity` is the value that changes nothing when it is
 * combined, and is the result of no terms. It is a number, `{0}`, or a call such as `empty_box()`: a macro
 * cannot take a list in braces.
 *
 * The order of combining depends only on the count, so results have the same bits on every device and for any
 * number of lanes.
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_REDUCE_H
#define WEFT_KERNEL_REDUCE_H

#include "../detail/reduce.h"
#include "../reduction.h"

/** The combination of `value` over `i` below `count`. The rules of collective.h apply. */
#define WEFT_BLOCK_REDUCE(block, i, count, value, combine, identity) \
    WEFT_DETAIL_BLOCK_REDUCE(block, i, count, value, combine, identity)

/**
 * Declares and defines a reduction in one place, for WEFT_LAUNCH_REDUCTION. The body that follows returns the
 * term of the weft_index `i`. It runs once for each index, as the body of a lane loop does, so it may also
 * write what is that index's own.
 *
 *     WEFT_DEFINE_REDUCTION(bounds, i, arg, box, join, empty_box(), POINTER(const float, x)) {
 *         return box_of(arg.x[i]);
 *     }
 */
#define WEFT_DEFINE_REDUCTION(name, i, arg, type, combine, ...)                          \
    WEFT_DETAIL_DECLARE_REDUCTION(name, type, WEFT_DETAIL_EACH_IN_PLACE, (__VA_ARGS__)); \
    WEFT_DETAIL_REDUCTION(name, i, arg, combine, WEFT_DETAIL_HEAD(__VA_ARGS__))

/** The same for a reduction that a header has declared with WEFT_DECLARE_REDUCTION. */
#define WEFT_REDUCTION(name, i, arg, combine, identity) WEFT_DETAIL_REDUCTION(name, i, arg, combine, identity)

#endif
