/* Each kernel holds a mistake when `planted` is set, and is its own correct twin when it is not. */
#ifndef WEFT_TESTS_SCOPES_PLANTED_H
#define WEFT_TESTS_SCOPES_PLANTED_H

#include <weft/launch.h>
#include <weft/schema.h>

enum { LANES = 64, ROWS = 10 };

#define SAMPLES(SCALAR, COLUMN, JAGGED) \
    COLUMN(int32_t, value)              \
    JAGGED(int32_t, parts)
WEFT_TABLE(samples, SAMPLES, WEFT_TILED);

/* `words` has LANES elements. A kernel writes to `line` the line that the report must name. */
#define PLANTED(VALUE, POINTER, VIEW) \
    VIEW(samples, table)              \
    POINTER(int32_t, words)           \
    POINTER(int32_t, line)            \
    VALUE(int32_t, planted)

/* clang-format off */
#define EACH_PLANTED_KERNEL(X)                                                                  \
    X(row_past_view) X(value_past_row) X(break_in_loop) X(return_in_loop) X(break_in_2d_loop)   \
    X(nested_loops) X(barrier_for_some) X(two_barriers) X(barrier_in_loop) X(write_past_shared) \
    X(block_scope_counter) X(mixed_scope_counter) X(narrow_after_handover) X(count_in_grid)     \
    X(count_in_device) X(reverse_words) X(broadcast) X(sum_in_local) X(uniform_side_effect)     \
    X(unset_shared) X(add_one) X(far_index) X(impossible_index) X(zero_divisor)                 \
    X(write_through_words) X(wait_for_host)
/* clang-format on */

#define DECLARE_PLANTED_KERNEL(name) WEFT_DECLARE_KERNEL(name, PLANTED);
EACH_PLANTED_KERNEL(DECLARE_PLANTED_KERNEL)

#endif
