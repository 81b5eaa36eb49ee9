/** The reconstruction by brute force: what the kernels' results and speed are compared with. */
#ifndef TRACK_ORACLE_H
#define TRACK_ORACLE_H

#include "track/detector/detector.h"

/** The oracle works on plain arrays, so that it shares no code with the tables that it is compared with. */
typedef weft_track_spacepoints_row oracle_point;
typedef weft_track_seeds_row oracle_seed;

typedef struct oracle_cells {
    size_t count;
    uint64_t *keys; /* strictly ascending */
    float *values;
} oracle_cells;

static inline uint64_t oracle_cell_key(uint32_t module, uint32_t ch0, uint32_t ch1) {
    return (uint64_t)module << 32 | (uint64_t)ch1 << 16 | ch0;
}

/** Points are in order of id, and seeds in order of (middle, bottom, top). */
typedef struct oracle_result {
    size_t point_count, seed_count;
    oracle_point *points;
    oracle_seed *seeds;
    uint32_t *cell_points; /* for each cell, the id of its point */
} oracle_result;

/** The tracker's result in the same form, for oracle_free. */
oracle_result oracle_result_from(const weft_track_result *result);

/** For qsort: the order of a result's seeds. */
int oracle_compare_seeds(const void *left, const void *right);

/** Fills `points` and `cell_points` by flood fill, in double precision. */
void oracle_cluster(const track_detector *detector, const oracle_cells *cells, oracle_result *result);

/**
 * Fills `seeds` from `points` by trying every pair and triplet in three bins of phi; of the parameters, only
 * `weight`. It shares the kernels' arithmetic for one doublet or triplet, so that the two agree to the bit.
 */
void oracle_search(const track_cuts *cuts, oracle_result *result);

typedef struct oracle_counts {
    double doublets, triplets; /* of the middles that have both a bottom and a top */
} oracle_counts;

/** Scales up the counts for about `sample` evenly spaced middles. */
oracle_counts oracle_estimate_counts(const track_cuts *cuts, const oracle_result *result, size_t sample);

void oracle_free(oracle_result *result);

/** For qsort and bsearch over the keys of cells. */
int oracle_compare_keys(const void *left, const void *right);

/** Zeroed memory. Ends the program if there is none. */
void *oracle_allocate(size_t count, size_t size);

#endif
