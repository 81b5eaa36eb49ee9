#include <weft/kernel.h>

#include "stream.h"

WEFT_KERNEL(stream_copy, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.target[i] = arg.left[i];
    }
}

WEFT_KERNEL(stream_mul, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.target[i] = STREAM_SCALAR * arg.left[i];
    }
}

WEFT_KERNEL(stream_add, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.target[i] = arg.left[i] + arg.right[i];
    }
}

WEFT_KERNEL(stream_triad, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.target[i] = weft_fma(STREAM_SCALAR, arg.right[i], arg.left[i]);
    }
}

/* A GPU's lane takes several rows at once, to keep more loads in flight. */
enum { LANES = 256, DOT_WIDTH = WEFT_TUNE(32, LANES), DOT_ROWS = WEFT_TUNE(1, 4) };

typedef struct dot_shared {
    double sums[DOT_WIDTH];
} dot_shared;

WEFT_KERNEL_WITH(stream_dot, block, arg, LANES, dot_shared, shared) {
    WEFT_LANES(block, lane, DOT_WIDTH) {
        shared->sums[lane] = 0;
    }
    WEFT_BLOCKS(block, batch, arg.count / (DOT_WIDTH * DOT_ROWS)) {
        WEFT_LANES(block, lane, DOT_WIDTH) {
            const weft_index first = batch * (DOT_WIDTH * DOT_ROWS) + lane;
            double sum = shared->sums[lane];
            for (int row = 0; row < DOT_ROWS; row++)
                sum = weft_fma(arg.left[first + row * DOT_WIDTH], arg.right[first + row * DOT_WIDTH], sum);
            shared->sums[lane] = sum;
        }
    }
    const double sum = WEFT_BLOCK_SUM(block, lane, DOT_WIDTH, shared->sums[lane]);
    WEFT_ONCE(block) {
        arg.target[weft_block_index(block)] = sum;
    }
}

/* A CPU's tile is small, so that one tile's loads overlap the last one's stores. */
enum { TILE_WIDTH = WEFT_TUNE(64, LANES), TILE_HEIGHT = WEFT_TUNE(4, 16), TILE_MARGIN = 16 };

typedef struct stencil_shared {
    float cells[TILE_HEIGHT + 2][TILE_WIDTH + TILE_MARGIN]; /* the margin keeps rows aligned */
} stencil_shared;

WEFT_KERNEL_WITH(stream_stencil, block, arg, LANES, stencil_shared, shared) {
    const uint32_t across = arg.side / TILE_WIDTH, pitch = arg.side + 2;
    WEFT_BLOCKS(block, tile, across * (arg.side / TILE_HEIGHT)) {
        const weft_index left = (uint32_t)tile % across * TILE_WIDTH,
                         top = (uint32_t)tile / across * TILE_HEIGHT;
        const WEFT_GLOBAL float *source = arg.source + top * pitch + left;
        WEFT_GLOBAL float *target = arg.target + top * arg.side + left;
        for (weft_index y = 0; y < TILE_HEIGHT + 2; y++) {
            WEFT_LANES(block, x, TILE_WIDTH) {
                shared->cells[y][x] = source[y * pitch + x];
            }
        }
        WEFT_LANES(block, k, 2 * (TILE_HEIGHT + 2)) {
            shared->cells[k / 2][TILE_WIDTH + k % 2] = source[k / 2 * pitch + TILE_WIDTH + k % 2];
        }
        weft_barrier(block);
        for (weft_index y = 0; y < TILE_HEIGHT; y++) {
            WEFT_LANES(block, x, TILE_WIDTH) {
                const float in_row =
                    shared->cells[y + 1][x] + shared->cells[y + 1][x + 1] + shared->cells[y + 1][x + 2];
                target[y * arg.side + x] =
                    STENCIL_WEIGHT * (in_row + shared->cells[y][x + 1] + shared->cells[y + 2][x + 1]);
            }
        }
        weft_barrier(block);
    }
}

enum { HISTOGRAM_ROWS = 8, HISTOGRAM_WIDTH = WEFT_TUNE(1, LANES) };

typedef struct histogram_shared {
    uint32_t counts[HISTOGRAM_BINS];
} histogram_shared;

WEFT_KERNEL_WITH(stream_histogram, block, arg, LANES, histogram_shared, shared) {
    WEFT_LANES(block, bin, HISTOGRAM_BINS) {
        shared->counts[bin] = 0;
    }
    weft_barrier(block);
    WEFT_BLOCKS(block, batch, arg.count / (HISTOGRAM_WIDTH * HISTOGRAM_ROWS)) {
        WEFT_LANES(block, lane, HISTOGRAM_WIDTH) {
            uint32_t words[HISTOGRAM_ROWS];
            for (int row = 0; row < HISTOGRAM_ROWS; row++)
                words[row] = arg.words[(batch * HISTOGRAM_ROWS + row) * HISTOGRAM_WIDTH + lane];
            for (int row = 0; row < HISTOGRAM_ROWS; row++)
                weft_atomic_add(&shared->counts[words[row] >> HISTOGRAM_SHIFT], 1U, WEFT_BLOCK, WEFT_RELAXED);
        }
    }
    weft_barrier(block);
    WEFT_LANES(block, bin, HISTOGRAM_BINS) {
        weft_atomic_add(&arg.counts[bin], shared->counts[bin], WEFT_GRID, WEFT_RELAXED);
    }
}
