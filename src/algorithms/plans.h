/* The algorithms' kernels, and what the host tells them. Most exist twice: for words of 32 and of 64 bits. */
#ifndef WEFT_ALGORITHMS_PLANS_H
#define WEFT_ALGORITHMS_PLANS_H

#include "algorithms/tuning.h"

#include <weft/launch.h>

/*
 * Maps a number's bits to its rank, an unsigned word that sorts as the number does, and that to its place:
 * rank - low. The numbers of interest have places up to `last_place`.
 */
typedef struct weft_order {
    uint64_t flip;          /* the bits to invert */
    uint64_t negative_flip; /* and those to invert as well if the top one is set */
    uint64_t low, last_place;
} weft_order;

/* Where the elements of a span are, from its first. */
typedef struct weft_walk {
    uint64_t tile_stride;
    uint32_t tile_shift, element_bytes;
} weft_walk;

enum weft_fold { WEFT_FOLD_INTEGER_SUM, WEFT_FOLD_REAL_SUM, WEFT_FOLD_LEAST };

WEFT_FUNCTION uint64_t weft_length_of(uint64_t count, const WEFT_GLOBAL uint64_t *live) {
    return live && *live < count ? *live : count;
}

WEFT_FUNCTION uint64_t weft_pieces_in(uint64_t count, uint64_t piece) {
    return count / piece + (count % piece != 0);
}

#define WEFT_LENGTH(VALUE, POINTER) \
    VALUE(uint64_t, count)          \
    POINTER(const uint64_t, live)

#define WEFT_DECLARE_FOR_WORDS(name, LIST) \
    WEFT_DECLARE_KERNEL(name##_32, LIST);  \
    WEFT_DECLARE_KERNEL(name##_64, LIST)

/* `unit` is 1, 4 or 8 bytes. */
#define WEFT_FILL_UNITS(VALUE, POINTER, VIEW)         \
    WEFT_LENGTH(VALUE, POINTER) POINTER(void, target) \
    VALUE(uint64_t, value)                            \
    VALUE(uint32_t, unit)
WEFT_DECLARE_KERNEL(weft_fill_units, WEFT_FILL_UNITS);

/* `indices` is optional. */
#define WEFT_MOVE_ELEMENTS(VALUE, POINTER, VIEW) \
    WEFT_LENGTH(VALUE, POINTER)                  \
    POINTER(char, target)                        \
    POINTER(const char, source)                  \
    POINTER(const void, indices)                 \
    VALUE(uint64_t, source_count)                \
    POINTER(const uint64_t, source_live)         \
    VALUE(weft_walk, target_walk)                \
    VALUE(weft_walk, source_walk)                \
    VALUE(uint32_t, index_bytes)                 \
    VALUE(uint32_t, unit)
WEFT_DECLARE_KERNEL(weft_move_elements, WEFT_MOVE_ELEMENTS);

/* `partials` has a word for each chunk, or is NULL if there is at most one chunk. */
#define WEFT_REDUCE(VALUE, POINTER, VIEW) \
    WEFT_LENGTH(VALUE, POINTER)           \
    POINTER(const void, source)           \
    POINTER(void, partials)               \
    POINTER(void, result)                 \
    VALUE(weft_order, order)              \
    VALUE(uint32_t, fold)                 \
    VALUE(uint32_t, wants_index)
WEFT_DECLARE_FOR_WORDS(weft_reduce_chunks, WEFT_REDUCE);
WEFT_DECLARE_FOR_WORDS(weft_reduce_finish, WEFT_REDUCE);

/* `partials` has an entry for each strip, run or tile. Level n of a scan in runs is of the sums of level n
 * - 1. */
#define WEFT_SCAN(VALUE, POINTER, VIEW) \
    WEFT_LENGTH(VALUE, POINTER)         \
    POINTER(void, target)               \
    POINTER(const void, source)         \
    POINTER(void, partials)             \
    POINTER(void, total)                \
    VALUE(uint32_t, is_inclusive)       \
    VALUE(uint32_t, level)
WEFT_DECLARE_FOR_WORDS(weft_sum_strips, WEFT_SCAN);
WEFT_DECLARE_FOR_WORDS(weft_scan_strips, WEFT_SCAN);
WEFT_DECLARE_FOR_WORDS(weft_sum_runs, WEFT_SCAN);
WEFT_DECLARE_FOR_WORDS(weft_scan_runs, WEFT_SCAN);
WEFT_DECLARE_FOR_WORDS(weft_scan_tiles, WEFT_SCAN);

/*
 * With no `source`, the target gets indices of `index_bytes`. If `unit` is 0, the source and the target are
 * arrays of words; otherwise their elements are of any size and lie as the walks say.
 */
#define WEFT_SELECT(VALUE, POINTER, VIEW) \
    WEFT_LENGTH(VALUE, POINTER)           \
    POINTER(void, target)                 \
    POINTER(const void, source)           \
    POINTER(const void, tested)           \
    POINTER(uint64_t, partials)           \
    POINTER(uint64_t, selected)           \
    VALUE(uint64_t, capacity)             \
    VALUE(weft_order, order)              \
    VALUE(weft_walk, target_walk)         \
    VALUE(weft_walk, source_walk)         \
    VALUE(uint32_t, is_inverted)          \
    VALUE(uint32_t, tests_bytes)          \
    VALUE(uint32_t, index_bytes)          \
    VALUE(uint32_t, unit)
WEFT_DECLARE_FOR_WORDS(weft_count_strips, WEFT_SELECT);
WEFT_DECLARE_FOR_WORDS(weft_select_strips, WEFT_SELECT);
WEFT_DECLARE_FOR_WORDS(weft_select_tiles, WEFT_SELECT);

/*
 * A number from `low` up to `high` goes to bin (number - low) * factor / divisor. `own_counts` is NULL, or
 * has bins + 1 counts for each block of a CPU.
 */
#define WEFT_COUNT_BINS(VALUE, POINTER, VIEW) \
    WEFT_LENGTH(VALUE, POINTER)               \
    POINTER(uint64_t, counts)                 \
    POINTER(uint32_t, own_counts)             \
    POINTER(const void, source)               \
    VALUE(double, low)                        \
    VALUE(double, high)                       \
    VALUE(double, factor)                     \
    VALUE(double, divisor)                    \
    VALUE(int32_t, bins)                      \
    VALUE(uint32_t, reads_bytes)              \
    VALUE(uint32_t, is_signed)                \
    VALUE(uint32_t, is_real)
WEFT_DECLARE_FOR_WORDS(weft_count_bins, WEFT_COUNT_BINS);

/* One pass of a sort, on the digit at `shift`. Without `source_values`, a key's value is its index. */
#define WEFT_SORT_PASS(VALUE, POINTER)     \
    WEFT_LENGTH(VALUE, POINTER)            \
    POINTER(void, target)                  \
    POINTER(const void, source)            \
    POINTER(uint32_t, target_values)       \
    POINTER(const uint32_t, source_values) \
    VALUE(weft_order, order)               \
    VALUE(uint32_t, shift)                 \
    VALUE(uint32_t, key_bits)

/* `counts` has a row of digits for each strip, and one more for the totals if `is_summed`. */
#define WEFT_SORT_STRIPS(VALUE, POINTER, VIEW) \
    WEFT_SORT_PASS(VALUE, POINTER)             \
    POINTER(uint64_t, counts)                  \
    VALUE(uint32_t, strips_in_block)           \
    VALUE(uint32_t, is_summed)
WEFT_DECLARE_FOR_WORDS(weft_count_digits, WEFT_SORT_STRIPS);
WEFT_DECLARE_FOR_WORDS(weft_scatter_strips, WEFT_SORT_STRIPS);

#define WEFT_SUM_DIGITS(VALUE, POINTER, VIEW) \
    POINTER(uint64_t, counts)                 \
    VALUE(uint32_t, strips)
WEFT_DECLARE_KERNEL(weft_sum_digits, WEFT_SUM_DIGITS);

/*
 * `census` has a row of digits for each pass, and the statuses one for each tile. A status has 32 bits, or in
 * the kernels for long sorts 64.
 */
#define WEFT_SORT_TILES(VALUE, POINTER, VIEW) \
    WEFT_SORT_PASS(VALUE, POINTER)            \
    POINTER(uint64_t, census)                 \
    POINTER(void, statuses)                   \
    POINTER(void, next_statuses)
WEFT_DECLARE_FOR_WORDS(weft_take_census, WEFT_SORT_TILES);
WEFT_DECLARE_FOR_WORDS(weft_sweep_keys, WEFT_SORT_TILES);
WEFT_DECLARE_FOR_WORDS(weft_sweep_pairs, WEFT_SORT_TILES);
WEFT_DECLARE_FOR_WORDS(weft_sweep_many_keys, WEFT_SORT_TILES);
WEFT_DECLARE_FOR_WORDS(weft_sweep_many_pairs, WEFT_SORT_TILES);

#endif
