/* What the CUDA kernels share: 16-byte loads, sums across a warp, and the look back at earlier tiles. */
#ifndef WEFT_ALGORITHMS_CUDA_TILES_H
#define WEFT_ALGORITHMS_CUDA_TILES_H

#include "algorithms/kernels/words.h"

#define ALL_LANES 0xFFFFFFFFU

enum { WARP = 32, VECTOR = WEFT_ROW_BYTES / sizeof(word), WARP_ROW = WARP * VECTOR };

typedef struct __align__(WEFT_ROW_BYTES) vector {
    word words[VECTOR];
}
vector;

WEFT_FUNCTION int lane_in_warp(void) {
    return threadIdx.x % WARP;
}

WEFT_FUNCTION int warp_in_block(void) {
    return threadIdx.x / WARP;
}

WEFT_FUNCTION bool takes_vectors(const void *pointer) {
    return (size_t)pointer % sizeof(vector) == 0;
}

/* Loads `rows` vectors, `stride` words apart. Unless the tile `is_whole`, words past `count` are `padding`.
 */
WEFT_FUNCTION void load_rows(vector *loaded, int rows, const word *tile, int first, int stride, int count,
                             bool is_whole, word padding) {
    if (is_whole && takes_vectors(tile)) {
#pragma unroll
        for (int row = 0; row < rows; row++)
            loaded[row] = *(const vector *)(tile + first + row * stride);
        return;
    }
#pragma unroll
    for (int row = 0; row < rows; row++) {
#pragma unroll
        for (int k = 0; k < VECTOR; k++)
            loaded[row].words[k] =
                first + row * stride + k < count ? (tile + first)[row * stride + k] : padding;
    }
}

/* Folds each group of `lanes` neighbouring lanes in halves. All of them get the result. */
WEFT_FUNCTION word fold_lanes(uint32_t fold, word value, int lanes) {
#pragma unroll
    for (int width = lanes / 2; width > 0; width /= 2)
        value = combine(fold, value, __shfl_xor_sync(ALL_LANES, value, width));
    return value;
}

/* Inclusive sums over the lanes of a warp. */
template <typename number> WEFT_FUNCTION number scan_in_warp(number sum) {
#pragma unroll
    for (int step = 1; step < WARP; step *= 2) {
        const number lower = __shfl_up_sync(ALL_LANES, sum, step);
        if (lane_in_warp() >= step)
            sum += lower;
    }
    return sum;
}

/* A tile's status is 0, then its own sum, then the sum up to and with it. The flag is in the same word. */
#define STATUS_OWN ((uint64_t)1 << 62)
#define STATUS_RUNNING ((uint64_t)1 << 63)
#define STATUS_SUM (STATUS_OWN - 1)

/* Polling at once finds little, and slows the stores that it waits for: the pause gains 4 to 8% on an H100.
 */
enum { MANY_TILES = 500, FIRST_LOOK_NANOSECONDS = 600 };

WEFT_FUNCTION void publish(uint64_t *statuses, uint64_t flag, uint64_t sum) {
    if (lane_in_warp() == 0)
        weft_atomic_store(&statuses[blockIdx.x], flag | (sum & STATUS_SUM), WEFT_GRID, WEFT_RELAXED);
}

/*
 * Merrill and Garland's decoupled look-back, by one warp: publishes this block's sum and returns that of all
 * earlier blocks. The wait ends because NVIDIA's GPUs start blocks in the order of their indices.
 */
WEFT_FUNCTION uint64_t look_back(uint64_t *statuses, uint64_t own) {
    publish(statuses, STATUS_OWN, own);
    if (gridDim.x > MANY_TILES)
        __nanosleep(FIRST_LOOK_NANOSECONDS);
    uint64_t before = 0;
    uint32_t running = 0;
    for (int other = (int)blockIdx.x - 1 - lane_in_warp(); !running; other -= WARP) {
        uint64_t status = STATUS_RUNNING;
        do {
            if (other >= 0)
                status = weft_atomic_load(&statuses[other], WEFT_GRID, WEFT_RELAXED);
        } while (__any_sync(ALL_LANES, status < STATUS_OWN));
        running = __ballot_sync(ALL_LANES, status >= STATUS_RUNNING);
        if ((running & ((1U << lane_in_warp()) - 1)) == 0)
            before += status & STATUS_SUM;
    }
#pragma unroll
    for (int width = WARP / 2; width > 0; width /= 2)
        before += __shfl_xor_sync(ALL_LANES, before, width);
    publish(statuses, STATUS_RUNNING, before + own);
    return before;
}

#endif
