/* The shapes of the algorithms' work. */
#ifndef WEFT_ALGORITHMS_TUNING_H
#define WEFT_ALGORITHMS_TUNING_H

/* These fix the order of additions, and so the bits of a float sum or scan: they are not for tuning. */
enum {
    WEFT_PIECE_SLOTS = 32,
    WEFT_PIECE_ROWS = 16,
    WEFT_PIECE = WEFT_PIECE_SLOTS * WEFT_PIECE_ROWS,
    WEFT_CHUNK_PIECES = 32,
    WEFT_CHUNK = WEFT_CHUNK_PIECES * WEFT_PIECE,
    WEFT_CHUNK_BITS = 14,
    WEFT_RUN_BITS = 5,
    WEFT_RUN = 1 << WEFT_RUN_BITS,
    WEFT_RUN_OF_RUNS = WEFT_RUN * WEFT_RUN,
    WEFT_SCAN_ROW_TILE_BITS = 3 * WEFT_RUN_BITS,
    WEFT_SCAN_ROW_TILE = 1 << WEFT_SCAN_ROW_TILE_BITS,
};

enum {
    WEFT_DIGIT_BITS = 8,
    WEFT_DIGITS = 1 << WEFT_DIGIT_BITS,
    WEFT_LEAST_STRIP = 8192, /* elements that are worth waking a core for */
    WEFT_LONG_STRIP = 65536,
    WEFT_SHARED_BINS = 4096,    /* of a histogram, which a block can count in its shared memory */
    WEFT_SORT_STRIP_LANES = 32, /* where lanes are threads, each sorts a strip */
};

/* CUDA's single-pass kernels. A row is 16 bytes for each lane. */
enum {
    WEFT_ROW_BYTES = 16,
    WEFT_SCAN_LANES = 256,
    WEFT_SCAN_ROWS = 8,
    WEFT_SCAN_TILE_BYTES = WEFT_SCAN_LANES * WEFT_SCAN_ROWS * WEFT_ROW_BYTES,
    WEFT_SELECT_LANES = 256,
    WEFT_SELECT_ROWS = 8,
    WEFT_SELECT_TILE_BYTES = WEFT_SELECT_LANES * WEFT_SELECT_ROWS * WEFT_ROW_BYTES,
    WEFT_CENSUS_LANES = 256,
    WEFT_CENSUS_ROWS = 4,
    WEFT_CENSUS_TILE_BYTES = WEFT_CENSUS_LANES * WEFT_CENSUS_ROWS * WEFT_ROW_BYTES,
    WEFT_SWEEP_LANES = 384,
    WEFT_SWEEP_LANE_BYTES = 80,
    WEFT_SWEEP_TILE_BYTES = WEFT_SWEEP_LANES * WEFT_SWEEP_LANE_BYTES,
    WEFT_SWEEP_COUNT_BITS = 30, /* of a status of 32 bits */
};

/* The algorithms for each row of a jagged span. */
enum {
    WEFT_ROW_LANES = 256,
    WEFT_SCAN_ROW_LANES = 128, /* each warp holds a run of runs in shared memory */
    WEFT_ROW_BLOCKS_FOR_EACH_UNIT = 16,
    WEFT_WARP_GROUP_ELEMENTS = 512, /* about how many elements the rows of one warp have in all */
    WEFT_WARP_REDUCE_ROW = 2048,    /* the longest row that one warp reduces */
    WEFT_SORT_ROW_LANE_BYTES = 64,  /* of the keys that a CUDA lane holds in registers */
    WEFT_CORE_SORT_TILE_BITS = 16,  /* a tile and its spare stay in a core's second-level cache */
    WEFT_LANE_SORT_TILE_BITS = 10,  /* where one lane of a GPU sorts a tile alone */
};

#endif
