/*
 * Adinets and Merrill's Onesweep. One census counts the digits of all passes. In a pass, a block sorts its
 * tile by the digit in shared memory, and learns where each digit's keys go by looking back at earlier tiles.
 */
#ifndef WEFT_ALGORITHMS_CUDA_SORT_H
#define WEFT_ALGORITHMS_CUDA_SORT_H

#include "algorithms/cuda/tiles.h"
#include "algorithms/kernels/sort.h"

enum {
    MOST_PASSES = WORD_BITS / WEFT_DIGIT_BITS,
    CENSUS_TILE = WEFT_CENSUS_TILE_BYTES / sizeof(word),
    SWEEP_ITEMS = WEFT_SWEEP_LANE_BYTES / sizeof(word),
    SWEEP_TILE = WEFT_SWEEP_LANES * SWEEP_ITEMS,
    SWEEP_WARPS = WEFT_SWEEP_LANES / WARP,
};

/*
 * A digit's status in a tile is 0, then its count there, then its count up to and with that tile. The top two
 * bits say which. `position` is the type of a status and of a place in the target: uint32_t, which is faster,
 * or uint64_t for sorts of 2^30 keys and more.
 */
#define DIGIT_OWN ((position)1 << (8 * sizeof(position) - 2))
#define DIGIT_RUNNING (2 * DIGIT_OWN)
#define DIGIT_SUM (DIGIT_OWN - 1)

typedef ARGUMENTS_OF(weft_sweep_pairs) sweep_arguments;

WEFT_FUNCTION void count_key(uint32_t (*counts)[WEFT_DIGITS], word rank, uint32_t key_bits) {
#pragma unroll
    for (uint32_t pass = 0; pass < MOST_PASSES; pass++) {
        if (pass * WEFT_DIGIT_BITS < key_bits)
            atomicAdd(&counts[pass][rank >> pass * WEFT_DIGIT_BITS & (WEFT_DIGITS - 1)], 1);
    }
}

WEFT_FUNCTION void take_census(const ARGUMENTS_OF(weft_take_census) * arg) {
    __shared__ uint32_t counts[MOST_PASSES][WEFT_DIGITS];
    const uint64_t length = weft_length_of(arg->count, arg->live);
    const word key_mask = ~(word)0 >> (WORD_BITS - arg->key_bits);
    for (int i = threadIdx.x; i < MOST_PASSES * WEFT_DIGITS; i += WEFT_CENSUS_LANES)
        counts[i / WEFT_DIGITS][i % WEFT_DIGITS] = 0;
    __syncthreads();
    for (uint64_t start = blockIdx.x * CENSUS_TILE; start < length; start += gridDim.x * CENSUS_TILE) {
        const int count = part_before(length, start, CENSUS_TILE), first = threadIdx.x * VECTOR,
                  stride = WEFT_CENSUS_LANES * VECTOR;
        vector rows[WEFT_CENSUS_ROWS];
        load_rows(rows, WEFT_CENSUS_ROWS, (const word *)arg->source + start, first, stride, count,
                  count == CENSUS_TILE,
                  bits_of_rank(arg->order,
                               ~(word)0)); /* padding counts as the last digit, which comes before none */
#pragma unroll
        for (int i = 0; i < WEFT_CENSUS_ROWS * VECTOR; i++)
            count_key(counts, rank_of(arg->order, rows[i / VECTOR].words[i % VECTOR]) & key_mask,
                      arg->key_bits);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < MOST_PASSES * WEFT_DIGITS; i += WEFT_CENSUS_LANES) {
        if (counts[i / WEFT_DIGITS][i % WEFT_DIGITS])
            weft_atomic_add(&arg->census[i], (uint64_t)counts[i / WEFT_DIGITS][i % WEFT_DIGITS], WEFT_GRID,
                            WEFT_RELAXED);
    }
}

template <typename position> struct sweep_shared {
    union {
        word ranks[SWEEP_TILE];
        uint32_t values[SWEEP_TILE];
    };
    uint32_t next[SWEEP_WARPS][WEFT_DIGITS]; /* each warp's counts, then its next place in the tile */
    position shifts[WEFT_DIGITS];            /* from a place in the tile to the place in the target */
    position of_warps[2][WEFT_DIGITS / WARP];
};

/* This block's tile, and a lane's part in it: item i is at `first + i * WARP`. */
template <typename position> struct sweep {
    const sweep_arguments *arg;
    sweep_shared<position> *shared;
    position start;
    uint32_t mask;
    int first, count;
};

template <typename position> WEFT_FUNCTION uint32_t digit_of_rank(sweep<position> tile, word rank) {
    return (uint32_t)(rank >> tile.arg->shift) & tile.mask;
}

/* The last tile is padded with the greatest rank, which the stable order leaves at the very end. */
template <typename position> WEFT_FUNCTION void load_ranks(sweep<position> tile, word *ranks) {
    const word *source = (const word *)tile.arg->source + tile.start + tile.first;
    const word padding = bits_of_rank(tile.arg->order, ~(word)0);
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++)
        ranks[i] = tile.first + i * WARP < tile.count ? source[i * WARP] : padding;
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++)
        ranks[i] = rank_of(tile.arg->order, ranks[i]);
}

template <typename position>
WEFT_FUNCTION void count_digits_in_warp(sweep<position> tile, const word *ranks) {
    uint32_t *counts = tile.shared->next[warp_in_block()];
#pragma unroll
    for (int digit = 0; digit < WEFT_DIGITS; digit += WARP)
        counts[digit + lane_in_warp()] = 0;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++)
        atomicAdd(&counts[digit_of_rank(tile, ranks[i])], 1);
}

/* The sum over the digits below this lane's. Every lane of the block calls it. */
template <typename position> WEFT_FUNCTION position sum_of_lower_digits(position *of_warps, position own) {
    position sum = scan_in_warp(own);
    if (threadIdx.x < WEFT_DIGITS && lane_in_warp() == WARP - 1)
        of_warps[warp_in_block()] = sum;
    __syncthreads();
#pragma unroll
    for (int other = 0; other < WEFT_DIGITS / WARP - 1; other++)
        sum += other < warp_in_block() ? of_warps[other] : 0;
    return sum - own;
}

/* The status of this lane's digit in this block's tile. */
template <typename position> WEFT_FUNCTION position *status_in(void *statuses) {
    return (position *)statuses + ((position)blockIdx.x * WEFT_DIGITS + threadIdx.x);
}

template <typename position> WEFT_FUNCTION void publish_digit(sweep<position> tile, position status) {
    weft_atomic_store(status_in<position>(tile.arg->statuses), status, WEFT_GRID, WEFT_RELAXED);
}

/* With a lane for each digit: publishes the tile's counts, and turns the warps' counts into places. */
template <typename position> WEFT_FUNCTION uint32_t place_digits(sweep<position> tile) {
    const int digit = threadIdx.x;
    uint32_t own = 0;
    if (digit < WEFT_DIGITS) {
#pragma unroll
        for (int warp = 0; warp < SWEEP_WARPS; warp++)
            own += tile.shared->next[warp][digit];
        if (blockIdx.x > 0)
            publish_digit(tile, DIGIT_OWN | own);
        *status_in<position>(tile.arg->next_statuses) = 0;
    }
    uint32_t place = sum_of_lower_digits<position>(tile.shared->of_warps[0], own);
    position lower = 0;
    if (blockIdx.x == 0) {
        const uint64_t *census = tile.arg->census + tile.arg->shift / WEFT_DIGIT_BITS * WEFT_DIGITS;
        lower =
            sum_of_lower_digits<position>(tile.shared->of_warps[1], digit < WEFT_DIGITS ? census[digit] : 0);
        if (digit < WEFT_DIGITS)
            publish_digit(tile, DIGIT_RUNNING | (lower + own));
    }
    if (digit < WEFT_DIGITS) {
        tile.shared->shifts[digit] = lower - place;
#pragma unroll
        for (int warp = 0; warp < SWEEP_WARPS; warp++) {
            const uint32_t count = tile.shared->next[warp][digit];
            tile.shared->next[warp][digit] = place;
            place += count;
        }
    }
    return own;
}

/* The lanes of the warp that hold the same digit. A vote on each bit is faster than the match instruction. */
WEFT_FUNCTION uint32_t find_peers(uint32_t digit) {
    uint32_t peers = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < WEFT_DIGIT_BITS; bit++) {
        uint32_t alike;
        asm volatile("{ .reg .pred is_set; setp.ne.u32 is_set, %1, 0; vote.sync.ballot.b32 %0, is_set, -1; "
                     "@!is_set not.b32 %0, %0; }"
                     : "=r"(alike)
                     : "r"(digit & 1U << bit));
        peers &= alike;
    }
    return peers;
}

template <typename position>
WEFT_FUNCTION void stage_ranks(sweep<position> tile, const word *ranks, uint32_t *places) {
    uint32_t *next = tile.shared->next[warp_in_block()];
    const uint32_t lower_lanes = (1U << lane_in_warp()) - 1, higher_lanes = ~1U << lane_in_warp();
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++) {
        const uint32_t digit = digit_of_rank(tile, ranks[i]), peers = find_peers(digit);
        places[i] = next[digit] + __popc(peers & lower_lanes);
        __syncwarp();
        if (!(peers & higher_lanes))
            next[digit] = places[i] + 1;
        tile.shared->ranks[places[i]] = ranks[i];
        __syncwarp();
    }
}

template <typename position> WEFT_FUNCTION void look_back_for_digit(sweep<position> tile, uint32_t own) {
    const position *status_at = status_in<position>(tile.arg->statuses);
    position before = 0, status;
    do {
        status_at -= WEFT_DIGITS;
        do
            status = weft_atomic_load(status_at, WEFT_GRID, WEFT_RELAXED);
        while (status < DIGIT_OWN);
        before += status & DIGIT_SUM;
    } while (status < DIGIT_RUNNING);
    publish_digit(tile, DIGIT_RUNNING | (before + own));
    tile.shared->shifts[threadIdx.x] += before;
}

template <typename position> WEFT_FUNCTION void load_values(sweep<position> tile, uint32_t *values) {
    const position first = tile.start + tile.first;
    const uint32_t *source = tile.arg->source_values + first;
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++)
        values[i] = tile.arg->source_values && tile.first + i * WARP < tile.count ? source[i * WARP]
                                                                                  : first + i * WARP;
}

/* Also notes each key's digit, four to a register, for its value to follow it. */
template <typename position> WEFT_FUNCTION void write_keys(sweep<position> tile, uint32_t *digits) {
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++) {
        const int place = i * WEFT_SWEEP_LANES + threadIdx.x;
        const word rank = tile.shared->ranks[place];
        const uint32_t digit = digit_of_rank(tile, rank);
        digits[i / 4] =
            i % 4 ? __byte_perm(digits[i / 4], digit, 0x3210 + ((4 - i % 4) << 4 * (i % 4))) : digit;
        if (place < tile.count)
            ((word *)tile.arg->target)[tile.shared->shifts[digit] + place] =
                bits_of_rank(tile.arg->order, rank);
    }
}

template <typename position>
WEFT_FUNCTION void write_values(sweep<position> tile, const uint32_t *values, const uint32_t *places,
                                const uint32_t *digits) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++)
        tile.shared->values[places[i]] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < SWEEP_ITEMS; i++) {
        const int place = i * WEFT_SWEEP_LANES + threadIdx.x;
        const uint32_t digit = digits[i / 4] >> 8 * (i % 4) & 0xFF;
        if (place < tile.count)
            tile.arg->target_values[tile.shared->shifts[digit] + place] = tile.shared->values[place];
    }
}

template <typename position> WEFT_FUNCTION void sweep_through(sweep<position> tile, bool has_values) {
    word ranks[SWEEP_ITEMS];
    uint32_t places[SWEEP_ITEMS], values[SWEEP_ITEMS], digits[(SWEEP_ITEMS + 3) / 4];
    load_ranks(tile, ranks);
    count_digits_in_warp(tile, ranks);
    __syncthreads();
    const uint32_t own = place_digits(tile);
    __syncthreads();
    stage_ranks(tile, ranks, places);
    if (has_values)
        load_values(tile, values);
    if (blockIdx.x > 0 && threadIdx.x < WEFT_DIGITS)
        look_back_for_digit(tile, own);
    __syncthreads();
    write_keys(tile, digits);
    if (has_values)
        write_values(tile, values, places, digits);
}

template <typename position> WEFT_FUNCTION void sweep_tile(const sweep_arguments *arg, bool has_values) {
    __shared__ sweep_shared<position> shared;
    const position start = (position)blockIdx.x * SWEEP_TILE;
    const int count = part_before(weft_length_of(arg->count, arg->live), start, SWEEP_TILE);
    const sweep<position> tile = {arg,
                                  &shared,
                                  start,
                                  digit_mask(arg->shift, arg->key_bits),
                                  warp_in_block() * WARP * SWEEP_ITEMS + lane_in_warp(),
                                  count};
    if (count > 0)
        sweep_through(tile, has_values);
}

#endif
