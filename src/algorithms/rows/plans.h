/*
 * The kernels that work within each row, and what the host tells them.
 *
 * Only the device knows how long the rows are, so every algorithm starts with a kernel that goes through all
 * rows. It deals at once with each row of up to `long_row` elements. A longer one it cuts into tiles, which
 * it adds to a list. Later kernels spread the listed tiles over the whole device.
 */
#ifndef WEFT_ALGORITHMS_ROWS_PLANS_H
#define WEFT_ALGORITHMS_ROWS_PLANS_H

#include "algorithms/plans.h"

/* A row's tiles are neighbours in the list. */
typedef struct weft_row_tile {
    uint64_t row;
    uint32_t number;   /* within the row */
    uint32_t finished; /* in a row's first tile: how many of its tiles have been reduced or merged */
} weft_row_tile;

typedef struct weft_tile_list {
    uint64_t count;
    uint64_t longest; /* of the rows that have more than one tile */
    uint64_t tickets; /* that CUDA's merges have drawn */
} weft_tile_list;

/* Without `starts`, the rows lie as the source's do. */
#define WEFT_JAGGED_ARGUMENT(VALUE, POINTER, type, name) \
    POINTER(type, name)                                  \
    POINTER(const uint32_t, name##_starts)               \
    POINTER(const uint32_t, name##_counts)               \
    VALUE(uint32_t, name##_capacity)

/*
 * All kernels take the same arguments, and each reads those of its algorithm.
 *
 * `count` and `live` give the rows. A group of rows, and `tiles_in_block` tiles, go to one block at a time;
 * on CUDA a group goes to a warp. `list` is NULL if no row can be long. `partials` and `partial_indices` have
 * an entry for each tile. A sort keeps ranks in the target and in `spare` by turns, and their places in the
 * source's row in `indices` and `spare_indices`; these three arrays are laid out as the source is.
 */
#define WEFT_ROW_WORK(VALUE, POINTER, VIEW)                         \
    WEFT_LENGTH(VALUE, POINTER)                                     \
    WEFT_JAGGED_ARGUMENT(VALUE, POINTER, const void, source)        \
    WEFT_JAGGED_ARGUMENT(VALUE, POINTER, void, target)              \
    WEFT_JAGGED_ARGUMENT(VALUE, POINTER, const char, source_values) \
    WEFT_JAGGED_ARGUMENT(VALUE, POINTER, char, target_values)       \
    POINTER(weft_tile_list, list)                                   \
    POINTER(weft_row_tile, tiles)                                   \
    POINTER(void, partials)                                         \
    POINTER(uint32_t, partial_indices)                              \
    POINTER(void, spare)                                            \
    POINTER(uint32_t, indices)                                      \
    POINTER(uint32_t, spare_indices)                                \
    VALUE(weft_order, order)                                        \
    VALUE(uint32_t, rows_in_group)                                  \
    VALUE(uint32_t, block_row)                                      \
    VALUE(uint32_t, long_row)                                       \
    VALUE(uint32_t, tile_bits)                                      \
    VALUE(uint32_t, tile_capacity)                                  \
    VALUE(uint32_t, tiles_in_block)                                 \
    VALUE(uint32_t, fold)                                           \
    VALUE(uint32_t, index_bytes)                                    \
    VALUE(uint32_t, is_inclusive)                                   \
    VALUE(uint32_t, key_bits)                                       \
    VALUE(uint32_t, value_bytes)                                    \
    VALUE(uint32_t, value_unit)                                     \
    VALUE(uint32_t, merge)

/* Only for CUDA: runs first, takes the long rows of up to `block_row` elements, and empties the list. */
WEFT_DECLARE_FOR_WORDS(weft_reduce_rows_in_blocks, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_reduce_rows, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_reduce_row_tiles, WEFT_ROW_WORK);

WEFT_DECLARE_FOR_WORDS(weft_scan_rows, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_sum_row_tiles, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_scan_row_tiles, WEFT_ROW_WORK);

/* The kernels for pairs keep each key's index with it, which makes them stable. Only CUDA has both forms. */
WEFT_DECLARE_FOR_WORDS(weft_sort_rows, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_sort_row_tiles, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_merge_row_tiles, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_sort_rows_of_pairs, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_sort_row_tiles_of_pairs, WEFT_ROW_WORK);
WEFT_DECLARE_FOR_WORDS(weft_merge_row_tiles_of_pairs, WEFT_ROW_WORK);

#endif
