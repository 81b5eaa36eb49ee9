/*
 * Sorting long rows on CUDA, by Odeh and others' merge path: a search finds where each lane's, or each
 * block's, equal share of a merge begins. A block sorts a tile by merging what its warps have sorted.
 */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_MERGE_H
#define WEFT_ALGORITHMS_ROWS_CUDA_MERGE_H

#include "algorithms/rows/cuda/items.h"

WEFT_FUNCTION bool left_goes_first(sorting how, word left, word right) {
    return (left & how.mask) <= (right & how.mask);
}

/* Merges the stretches in shared memory that cover this lane's share of it. Every lane of the block calls it.
 */
WEFT_FUNCTION void merge_staged(sorting how, merge_span both) {
    const uint32_t place = threadIdx.x * LANE_ITEMS;
    item items[LANE_ITEMS];
    __syncthreads();
    if (place < both.end) {
        const uint32_t done = place - both.first;
        split_range range = split_range_of(both, place);
        while (range.low < range.high) {
            const uint32_t taken = (range.low + range.high) / 2;
            if (left_goes_first(how, *staged_rank(both.first + taken),
                                *staged_rank(both.middle + done - 1 - taken)))
                range.low = taken + 1;
            else
                range.high = taken;
        }
        uint32_t left = both.first + range.low, right = both.middle + done - range.low;
        word left_rank = *staged_rank(left), right_rank = *staged_rank(right);
#pragma unroll
        for (int i = 0; i < LANE_ITEMS; i++) {
            const bool takes_left =
                (right >= both.end) | ((left < both.middle) & left_goes_first(how, left_rank, right_rank));
            const uint32_t from = takes_left ? left++ : right++;
            items[i] = {takes_left ? left_rank : right_rank, how.has_indices ? *staged_index(from) : 0};
            const word next = *staged_rank(from + 1);
            left_rank = takes_left ? next : left_rank;
            right_rank = takes_left ? right_rank : next;
        }
    }
    __syncthreads();
    if (place < both.end)
        stage_items(how, place, 1, items, LANE_ITEMS);
}

WEFT_FUNCTION void store_tile(sorting how, tile part, uint32_t passes_left) {
    __syncthreads();
#pragma unroll 4
    for (uint32_t place = threadIdx.x; place < part.count; place += WEFT_ROW_LANES)
        store_item(how, part.whole, passes_left, part.first + place, staged_item(how, place));
    __syncthreads();
}

WEFT_FUNCTION void sort_tiles(weft_block, const row_arguments *arg, bool has_indices) {
    const sorting how = sorting_of(arg, has_indices);
    FOR_TILES(arg, entry) {
        const tile part = find_tile(arg, entry);
        if (warp_in_block() * WARP_ITEMS < part.count)
            sort_in_warp(how, part.whole, part.first + warp_in_block() * WARP_ITEMS, LANE_ITEMS);
#pragma unroll 1
        for (uint32_t width = WARP_ITEMS; width < part.count; width *= 2)
            merge_staged(how, merge_span_around(threadIdx.x * LANE_ITEMS, width, part.count));
        store_tile(how, part, merges_of(arg, part.whole.count));
    }
}

/* How many of the left stretch come before `place`. Each step tries 32 splits, as global memory is far away.
 */
WEFT_FUNCTION uint32_t find_split_in_warp(sorting how, const word *ranks, merge_span both, uint32_t place) {
    const uint32_t done = place - both.first;
    split_range range = split_range_of(both, place);
    while (range.low < range.high) {
        const uint32_t step = (range.high - range.low + WARP - 1) / WARP,
                       taken = range.low + lane_in_warp() * step;
        const bool is_too_few = taken < range.high && left_goes_first(how, ranks[both.first + taken],
                                                                      ranks[both.middle + done - 1 - taken]);
        const uint32_t too_few = __popc(__ballot_sync(ALL_LANES, is_too_few));
        range.high = weft_min(range.high, range.low + too_few * step);
        range.low += too_few ? (too_few - 1) * step + 1 : 0;
    }
    return range.low;
}

WEFT_FUNCTION void merge_tile(sorting how, tile part, uint32_t merge, uint32_t passes_left) {
    __shared__ uint32_t splits[2]; /* at the tile's start and at its end */
    const buffer source = buffer_of(how.arg, part.whole, passes_left);
    const merge_span both = merge_span_of(how.arg, part, merge);
    if (warp_in_block() < 2) {
        const uint32_t split =
            find_split_in_warp(how, source.ranks, both, part.first + warp_in_block() * part.count);
        if (lane_in_warp() == 0)
            splits[warp_in_block()] = split;
    }
    __syncthreads();
    const uint32_t from_left = splits[1] - splits[0], left = both.first + splits[0],
                   right = both.middle + (part.first - left);
    item items[LANE_ITEMS];
#pragma unroll
    for (int i = 0; i < LANE_ITEMS; i++) {
        const uint32_t place = i * WEFT_ROW_LANES + threadIdx.x,
                       from = place + (place < from_left ? left : right - from_left);
        items[i] = {place < part.count ? source.ranks[from] : 0,
                    how.has_indices && place < part.count ? source.indices[from] : 0};
    }
    stage_items(how, threadIdx.x, WEFT_ROW_LANES, items, LANE_ITEMS);
    merge_staged(how, {0, from_left, part.count});
    store_tile(how, part, passes_left - 1);
}

enum { POLL_NANOSECONDS = 200 };

WEFT_FUNCTION uint32_t draw_ticket(const row_arguments *arg) {
    return (uint32_t)weft_atomic_add(&arg->list->tickets, (uint64_t)1, WEFT_GRID, WEFT_RELAXED);
}

/* A merge reads what the one before it wrote anywhere in the row, and overwrites what that one read. */
WEFT_FUNCTION void merge_when_ready(sorting how, tile part, uint32_t merge) {
    const uint32_t merges = merges_of(how.arg, part.whole.count);
    if (merge >= merges)
        return;
    uint32_t *finished = &how.arg->tiles[part.entry - part.number].finished;
    const uint32_t needed = merge * tiles_of(how.arg, part.whole.count);
    while (threadIdx.x == 0 && merge > 0 && weft_atomic_load(finished, WEFT_GRID, WEFT_ACQUIRE) < needed)
        __nanosleep(POLL_NANOSECONDS);
    __syncthreads();
    merge_tile(how, part, merge, merges - merge);
    if (threadIdx.x == 0)
        weft_atomic_add(finished, 1U, WEFT_GRID, WEFT_RELEASE);
}

/*
 * One launch does all merges, so that rows which need none cost no empty launches. Blocks draw tickets, which
 * number the tiles of the first merge, then those of the second, and so on. A wait always ends, because it is
 * only for lower tickets, and those are held by blocks that are running. The next ticket is drawn early, to
 * hide its delay.
 */
WEFT_FUNCTION void merge_tiles(weft_block, const row_arguments *arg, bool has_indices) {
    __shared__ uint32_t drawn;
    const uint32_t tiles = listed_tiles(arg), longest = (uint32_t)arg->list->longest;
    if (longest == 0)
        return;
    uint32_t next = threadIdx.x == 0 ? draw_ticket(arg) : 0;
    for (;;) {
        if (threadIdx.x == 0)
            drawn = next;
        __syncthreads();
        const uint32_t ticket = drawn;
        __syncthreads();
        if (ticket >= tiles * merges_of(arg, longest))
            return;
        if (threadIdx.x == 0)
            next = draw_ticket(arg);
        merge_when_ready(sorting_of(arg, has_indices), find_tile(arg, ticket % tiles), ticket / tiles);
    }
}

#endif
