#ifndef WEFT_TESTS_EVENTS_KERNELS_H
#define WEFT_TESTS_EVENTS_KERNELS_H

#include <weft/launch.h>
#include <weft/schema.h>

/* After `delay` rounds of idle work, adds the source, if there is one, and `amount` to the target. */
#define ADD_LATE(VALUE, POINTER, VIEW) \
    VALUE(uint32_t, amount)            \
    POINTER(uint32_t, target)          \
    POINTER(uint32_t, source)          \
    VALUE(uint32_t, delay)
WEFT_DECLARE_KERNEL(add_late, ADD_LATE);

/* Each block adds 1 + x + 100 y + 10000 z to its own word. */
#define MARK_BLOCKS(VALUE, POINTER, VIEW) POINTER(uint32_t, words)
WEFT_DECLARE_KERNEL(mark_blocks, MARK_BLOCKS);

/* Adds 1 to each of `count` words, with WEFT_FOR or with WEFT_BLOCKS. */
#define MARK_ITEMS(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, words)             \
    VALUE(uint64_t, count)               \
    VALUE(uint32_t, by_blocks)
WEFT_DECLARE_KERNEL(mark_items, MARK_ITEMS);

#define SAMPLES(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, value)
WEFT_TABLE(samples, SAMPLES, WEFT_SOA);

/* Appends `count` rows. */
#define ADD_SAMPLES(VALUE, POINTER, VIEW) \
    VIEW(samples, samples)                \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(add_samples, ADD_SAMPLES);

enum { MODEL_QUEUES = 6, CELL_IN_ORDER = 1, CELL_TOO_EARLY = 2 };

typedef struct cell_list {
    uint32_t index[MODEL_QUEUES];
} cell_list;

/* Looks whether the `earlier` cells are set, idles, and sets its own to say what it saw. */
#define SET_CELL(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, cells)           \
    VALUE(cell_list, earlier)          \
    VALUE(uint32_t, own)               \
    VALUE(uint32_t, delay)
WEFT_DECLARE_KERNEL(set_cell, SET_CELL);

/* Results that show each part of the floating-point environment. The arguments keep them from being folded.
 */
typedef struct float_results {
    float rounded_up, rounded_down, converted, subnormal, from_subnormal, infinite, invalid, overflowed;
    double rounded_double;
} float_results;

#define COMPUTE_FLOATS(VALUE, POINTER, VIEW) \
    POINTER(float_results, results)          \
    VALUE(uint64_t, count)                   \
    VALUE(float, one)                        \
    VALUE(float, zero)                       \
    VALUE(float, smallest_normal)            \
    VALUE(float, subnormal)                  \
    VALUE(int32_t, odd_integer)
WEFT_DECLARE_KERNEL(compute_floats, COMPUTE_FLOATS);

/* Asserts that `value` is even. */
#define INSIST_ON_EVEN(VALUE, POINTER, VIEW) VALUE(uint32_t, value)
WEFT_DECLARE_KERNEL(insist_on_even, INSIST_ON_EVEN);

#endif
