#ifndef WEFT_TESTS_SCOPES_LANGUAGE_H
#define WEFT_TESTS_SCOPES_LANGUAGE_H

#include <weft/launch.h>

enum loop { LOOP_FOR, LOOP_BLOCKS, LOOP_LANES, LOOP_KINDS };

/* Adds `mark_of` each point to the point's cell, but for those that it skips with `continue`. */
#define VISIT(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, cells)        \
    VALUE(int32_t, loop)            \
    VALUE(int32_t, width)           \
    VALUE(int32_t, height)          \
    VALUE(int32_t, depth)
WEFT_DECLARE_KERNEL(visit_2d, VISIT);
WEFT_DECLARE_KERNEL(visit_3d, VISIT);

WEFT_FUNCTION uint32_t mark_of(weft_index x, weft_index y, weft_index z) {
    return (uint32_t)(1 + x + 1000 * y + 1000000 * z);
}

WEFT_FUNCTION bool is_skipped(weft_index x, weft_index y) {
    return (x + y) % 5 == 4;
}

#define LOCATE_BLOCKS(VALUE, POINTER, VIEW) POINTER(uint32_t, marks)
WEFT_DECLARE_KERNEL(locate_blocks, LOCATE_BLOCKS);

/* Lanes have no counters of their own, so the last index of each stretch of 2^20 counts for the stretch. */
#define COUNT_INDICES(VALUE, POINTER, VIEW) \
    POINTER(uint64_t, total)                \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(count_indices, COUNT_INDICES);

typedef struct bit_facts {
    uint64_t ones, leading, trailing, reversed, rotated, high;
} bit_facts;
typedef struct bit_trial {
    uint64_t word, other;
    bit_facts narrow, wide;
} bit_trial;
#define TRY_BITS(VALUE, POINTER, VIEW) \
    POINTER(bit_trial, trials)         \
    VALUE(int32_t, count)
WEFT_DECLARE_KERNEL(try_bits, TRY_BITS);

#define GREET(VALUE, POINTER, VIEW) \
    VALUE(uint64_t, large)          \
    VALUE(float, fraction)
WEFT_DECLARE_KERNEL(greet, GREET);

#endif
