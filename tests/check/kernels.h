#ifndef WEFT_TESTS_CHECK_KERNELS_H
#define WEFT_TESTS_CHECK_KERNELS_H

#include <weft/launch.h>
#include <weft/schema.h>

enum { LANES = 64, BLOCKS = 4, WORDS = LANES * BLOCKS, ROWS = 40 };

typedef struct place {
    float x, y, z;
} place;

#define HITS(SCALAR, COLUMN, JAGGED) \
    SCALAR(int32_t, event)           \
    COLUMN(int16_t, layer)           \
    COLUMN(float, charge)            \
    COLUMN(place, where)
WEFT_TABLE(hits, HITS, WEFT_TILED);

/* `words` holds 0, 1, 2 and so on, `flags` holds zeros, and `fresh` has not been written. */
#define ARGUMENTS(VALUE, POINTER, VIEW) \
    POINTER(int32_t, words)             \
    POINTER(int32_t, fresh)             \
    POINTER(uint32_t, flags)            \
    VIEW(hits, hits)                    \
    VALUE(int32_t, planted)

/* clang-format off */
#define EACH_KERNEL(DO)                                                                                  \
    DO(missing_barrier) DO(missing_second_barrier) DO(two_lanes) DO(different_values)                    \
    DO(neighbouring_bytes) DO(two_blocks) DO(column_race) DO(struct_race) DO(plain_and_atomic)           \
    DO(produce) DO(consume) DO(weak_order) DO(narrow_scope) DO(missing_fence) DO(release_before_barrier) \
    DO(flag_between_blocks) DO(flag_between_lanes) DO(publish) DO(subscribe) DO(past_allocation)         \
    DO(before_allocation) DO(past_shared) DO(unwritten) DO(unwritten_shared) DO(unset_counter)           \
    DO(fill_rows) DO(past_size) DO(conversion) DO(deep_stack) DO(tuned_overflow) DO(tuned_race)          \
    DO(tuned_assertion) DO(increment) DO(struct_past_size) DO(write_tuned_parts) DO(add_tuned_parts)     \
    DO(read_tuned_sums)
/* clang-format on */

#define DECLARE(name) WEFT_DECLARE_KERNEL(name, ARGUMENTS);
EACH_KERNEL(DECLARE)

#endif
