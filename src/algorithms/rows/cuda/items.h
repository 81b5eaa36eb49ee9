/* A sort's items on CUDA: loading them, sorting them in registers, and writing them through shared memory. */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_ITEMS_H
#define WEFT_ALGORITHMS_ROWS_CUDA_ITEMS_H

#include "algorithms/rows/cuda/groups.h"
#include "algorithms/rows/kernels/buffers.h"

enum {
    LANE_ITEMS = WEFT_SORT_ROW_LANE_BYTES / sizeof(word),
    WARP_ITEMS = WARP * LANE_ITEMS,
    BLOCK_ITEMS = ROW_WARPS * WARP_ITEMS,
};

/* A key's rank, and where in its row it came from. */
typedef struct item {
    word rank;
    uint32_t index;
} item;

typedef struct sorting {
    const row_arguments *arg;
    bool has_indices; /* a constant; without indices, the compiler drops all work on them */
    word mask;
} sorting;

WEFT_FUNCTION sorting sorting_of(const row_arguments *arg, bool has_indices) {
    return {arg, has_indices, has_indices ? key_mask_of(arg) : ~(word)0};
}

/* What lies past `count` is padding, which sorts last. */
WEFT_FUNCTION void load_items(sorting how, item *items, int loads, row own, uint32_t first, uint32_t stride) {
    const word padding = bits_of_rank(how.arg->order, ~(word)0), *source = source_of(how.arg, own) + first;
#pragma unroll
    for (int i = 0; i < loads; i++)
        items[i] = {first + i * stride < own.count ? source[i * stride] : padding, first + i * stride};
#pragma unroll
    for (int i = 0; i < loads; i++)
        items[i].rank = rank_of(how.arg->order, items[i].rank);
}

/* Writes an item to its place in the row: as the result if no pass is left, and otherwise for the next pass.
 */
WEFT_FUNCTION void store_item(sorting how, row own, uint32_t passes_left, uint32_t place, item stored) {
    const buffer target = buffer_of(how.arg, own, passes_left);
    target.ranks[place] = passes_left == 0 ? bits_of_rank(how.arg->order, stored.rank) : stored.rank;
    if (how.has_indices && passes_left == 0)
        move_value(how.arg, own, place, stored.index);
    else if (how.has_indices)
        target.indices[place] = stored.index;
}

/* Shared memory has a gap after every 128 bytes of ranks, so that lanes with neighbouring stretches use
 * different banks. */
enum {
    BANK_WORDS = 128 / sizeof(word),
    STAGE_WORDS = BLOCK_ITEMS + BLOCK_ITEMS / BANK_WORDS + 2 * LANE_ITEMS /* a merge reads past its end */
};

WEFT_FUNCTION word *staged_rank(uint32_t place) {
    __shared__ word ranks[STAGE_WORDS];
    return &ranks[place + place / BANK_WORDS];
}

WEFT_FUNCTION uint32_t *staged_index(uint32_t place) {
    __shared__ uint32_t indices[STAGE_WORDS];
    return &indices[place + place / BANK_WORDS];
}

WEFT_FUNCTION void stage_item(sorting how, uint32_t place, item staged) {
    *staged_rank(place) = staged.rank;
    if (how.has_indices)
        *staged_index(place) = staged.index;
}

WEFT_FUNCTION item staged_item(sorting how, uint32_t place) {
    return {*staged_rank(place), how.has_indices ? *staged_index(place) : 0};
}

/* Stages items `stride` apart. If they are neighbours, no gap may lie among them. */
WEFT_FUNCTION void stage_items(sorting how, uint32_t first, int stride, const item *items, int count) {
    const int padded_stride = stride + stride / BANK_WORDS;
#pragma unroll
    for (int i = 0; i < count; i++) {
        staged_rank(first)[i * padded_stride] = items[i].rank;
        if (how.has_indices)
            staged_index(first)[i * padded_stride] = items[i].index;
    }
}

/* The lesser of two items, or the greater. */
WEFT_FUNCTION item pick(sorting how, bool wants_lesser, item own, item other) {
    if (!how.has_indices)
        return {wants_lesser ? weft_min(own.rank, other.rank) : weft_max(own.rank, other.rank), 0};
    const word own_key = own.rank & how.mask, other_key = other.rank & how.mask;
    const bool is_lesser = (own_key < other_key) | ((own_key == other_key) & (own.index < other.index));
    return {is_lesser == wants_lesser ? own.rank : other.rank,
            is_lesser == wants_lesser ? own.index : other.index};
}

/*
 * Batcher's bitonic sort, in the form where every comparison puts the lesser item first. To merge two sorted
 * stretches, each item meets its mirror image, and then the items at half the distance, a quarter, and so on.
 */
WEFT_FUNCTION void compare_in_lane(sorting how, item *items, int count, int flipped_bits) {
#pragma unroll
    for (int i = 0; i < count; i++) {
        const int j = i ^ flipped_bits;
        if (i < j) {
            const item first = items[i], second = items[j];
            items[i] = pick(how, true, first, second);
            items[j] = pick(how, false, first, second);
        }
    }
}

WEFT_FUNCTION void halve_in_lane(sorting how, item *items, int count, int first_distance) {
#pragma unroll
    for (int distance = LANE_ITEMS / 2; distance > 0; distance /= 2) {
        if (distance <= first_distance)
            compare_in_lane(how, items, count, distance);
    }
}

WEFT_FUNCTION void sort_in_lane(sorting how, item *items, int count) {
#pragma unroll
    for (int size = 2; size <= count; size *= 2) {
        compare_in_lane(how, items, count, size - 1);
        halve_in_lane(how, items, count, size / 4);
    }
}

WEFT_FUNCTION void compare_across_lanes(sorting how, item *items, int count, int flipped_bits, int top_bit,
                                        bool is_mirrored) {
    item others[LANE_ITEMS];
#pragma unroll
    for (int i = 0; i < count; i++) {
        const item sent = items[is_mirrored ? count - 1 - i : i];
        others[i] = {__shfl_xor_sync(ALL_LANES, sent.rank, flipped_bits),
                     how.has_indices ? __shfl_xor_sync(ALL_LANES, sent.index, flipped_bits) : 0};
    }
#pragma unroll
    for (int i = 0; i < count; i++)
        items[i] = pick(how, !(lane_in_warp() & top_bit), items[i], others[i]);
}

/* Sorts `count` items for each lane from `first` of the row, into this warp's part of shared memory. */
WEFT_FUNCTION void sort_in_warp(sorting how, row own, uint32_t first, int count) {
    item items[LANE_ITEMS];
    load_items(how, items, count, own, first + lane_in_warp(), WARP);
    sort_in_lane(how, items, count);
#pragma unroll 1
    for (int lanes = 2; lanes <= WARP; lanes *= 2) {
        compare_across_lanes(how, items, count, lanes - 1, lanes / 2, true);
#pragma unroll 1
        for (int distance = lanes / 4; distance > 0; distance /= 2)
            compare_across_lanes(how, items, count, distance, distance, false);
        halve_in_lane(how, items, count, count / 2);
    }
    stage_items(how, warp_in_block() * WARP_ITEMS + lane_in_warp() * count, 1, items, count);
}

#endif
