/* Selection in one pass. Each warp packs what it keeps in shared memory, and writes that out in a row. */
#ifndef WEFT_ALGORITHMS_CUDA_SELECT_H
#define WEFT_ALGORITHMS_CUDA_SELECT_H

#include "algorithms/cuda/tiles.h"
#include "algorithms/kernels/select.h"

enum {
    SELECT_TILE = WEFT_SELECT_TILE_BYTES / sizeof(word),
    SELECT_WARPS = WEFT_SELECT_LANES / WARP,
    SELECT_ITEMS = WEFT_SELECT_ROWS * VECTOR,
};

WEFT_FUNCTION int offset_of_item(int item) {
    return item / VECTOR * WARP_ROW + item % VECTOR;
}

/* As load_rows, with a byte for each word. */
WEFT_FUNCTION void load_bytes(vector *rows, const uint8_t *tile, int first, int count) {
    if (count == SELECT_TILE && (size_t)tile % sizeof(uint32_t) == 0) {
#pragma unroll
        for (int item = 0; item < SELECT_ITEMS; item++)
            rows[item / VECTOR].words[item % VECTOR] =
                *(const uint32_t *)(tile + first + item / VECTOR * WARP_ROW) >> 8 * (item % VECTOR) & 0xFF;
        return;
    }
#pragma unroll
    for (int item = 0; item < SELECT_ITEMS; item++)
        rows[item / VECTOR].words[item % VECTOR] =
            first + offset_of_item(item) < count ? (tile + first)[offset_of_item(item)] : 0;
}

/* A bit for each of the lane's items that is kept. */
WEFT_FUNCTION uint32_t mark_items(const select_arguments *arg, const vector *rows, int first, int count) {
    uint32_t marks = 0, present = ~0U >> (32 - SELECT_ITEMS);
#pragma unroll
    for (int item = 0; item < SELECT_ITEMS; item++) {
        if (is_kept(arg->order, false, rows[item / VECTOR].words[item % VECTOR]))
            marks |= 1U << item;
    }
    if (count < SELECT_TILE) {
#pragma unroll 1
        for (int item = 0; item < SELECT_ITEMS; item++)
            present &= ~((uint32_t)(first + offset_of_item(item) >= count) << item);
    }
    return (arg->is_inverted ? ~marks : marks) & present;
}

/* Writes the warp's marked items in order. A row's counts fit in a byte, so one scan serves four rows. */
WEFT_FUNCTION void pack_items(word *packed, const vector *rows, uint32_t marks) {
#pragma unroll
    for (int base = 0; base < WEFT_SELECT_ROWS; base += 4) {
        uint32_t own = 0;
#pragma unroll
        for (int row = base; row < base + 4 && row < WEFT_SELECT_ROWS; row++)
            own += __popc(marks & ((1U << VECTOR) - 1) << row * VECTOR) << 8 * (row - base);
        const uint32_t through_lane = scan_in_warp(own);
        const uint32_t before = through_lane - own, totals = __shfl_sync(ALL_LANES, through_lane, WARP - 1);
#pragma unroll
        for (int row = base; row < base + 4 && row < WEFT_SELECT_ROWS; row++) {
            word *next = packed + (before >> 8 * (row - base) & 0xFF);
#pragma unroll
            for (int k = 0; k < VECTOR; k++) {
                if (marks >> (row * VECTOR + k) & 1)
                    *next++ = rows[row].words[k];
            }
            packed += totals >> 8 * (row - base) & 0xFF;
        }
    }
}

/* Replaces the tested words by what is to be written: other words, or indices within the tile. */
WEFT_FUNCTION void load_payload(const select_arguments *arg, vector *rows, uint64_t start, int first,
                                int count) {
    if (!arg->source || arg->unit) {
#pragma unroll
        for (int item = 0; item < SELECT_ITEMS; item++)
            rows[item / VECTOR].words[item % VECTOR] = first + offset_of_item(item);
    } else if (arg->source != arg->tested || arg->tests_bytes) {
        load_rows(rows, WEFT_SELECT_ROWS, (const word *)arg->source + start, first, WARP_ROW, count,
                  count == SELECT_TILE, 0);
    }
}

WEFT_FUNCTION void write_packed(const select_arguments *arg, const word *packed, int kept, uint64_t place,
                                uint64_t start) {
    const int fitting = part_before(arg->capacity, place, kept);
    if (arg->unit) {
#pragma unroll 1
        for (int i = lane_in_warp(); i < fitting; i += WARP)
            move_kept(*arg, place + i, start + packed[i]);
    } else if (arg->source) {
        word *target = (word *)arg->target + place;
        const int misalignment =
            (size_t)target / sizeof(word) % WARP; /* each store then stays in its cache line */
#pragma unroll 4
        for (int i = lane_in_warp() - misalignment; i < fitting; i += WARP) {
            if (i >= 0)
                target[i] = packed[i];
        }
    } else {
        for (int i = lane_in_warp(); i < fitting; i += WARP)
            store_index(arg->target, arg->index_bytes, place + i, start + packed[i]);
    }
}

WEFT_FUNCTION void select_tile(const select_arguments *arg) {
    __shared__ word packed[SELECT_WARPS][WARP * SELECT_ITEMS];
    __shared__ uint32_t of_warps[SELECT_WARPS];
    __shared__ uint64_t of_earlier_tiles;
    const uint64_t length = weft_length_of(arg->count, arg->live), start = (uint64_t)blockIdx.x * SELECT_TILE;
    if (start >= length && start > 0)
        return;
    const int count = part_before(length, start, SELECT_TILE), warp = warp_in_block();
    const int first = warp * WEFT_SELECT_ROWS * WARP_ROW + lane_in_warp() * VECTOR;
    vector rows[WEFT_SELECT_ROWS];
    if (WORD_BITS == 32 && arg->tests_bytes)
        load_bytes(rows, (const uint8_t *)arg->tested + start, first, count);
    else
        load_rows(rows, WEFT_SELECT_ROWS, (const word *)arg->tested + start, first, WARP_ROW, count,
                  count == SELECT_TILE, 0);
    const uint32_t marks = mark_items(arg, rows, first, count);
    const uint32_t through_lane = scan_in_warp(__popc(marks));
    if (lane_in_warp() == WARP - 1)
        of_warps[warp] = through_lane;
    load_payload(arg, rows, start, first, count);
    pack_items(packed[warp], rows, marks);
    __syncthreads();

    uint32_t before = 0, of_tile = 0;
#pragma unroll
    for (int other = 0; other < SELECT_WARPS; other++) {
        before += other < warp ? of_warps[other] : 0;
        of_tile += of_warps[other];
    }
    if (warp == 0) {
        const uint64_t earlier = look_back(arg->partials, of_tile);
        if (threadIdx.x == 0)
            of_earlier_tiles = earlier;
        if (threadIdx.x == 0 && start + SELECT_TILE >= length)
            *arg->selected = earlier + of_tile;
    }
    __syncthreads();
    write_packed(arg, packed[warp], of_warps[warp], of_earlier_tiles + before, start);
}

#endif
