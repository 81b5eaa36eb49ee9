/** The reconstruction by brute force: what the kernels' results and speed are compared with. */
#ifndef TRACK_ORACLE_H
#define TRACK_ORACLE_H

#include "track/model.h"

/** Fills `points` and `cell_points` by flood fill, in double precision. */
void oracle_cluster(const track_detector *detector, const track_event *event, track_result *result);

/**
 * Fills `seeds` from `points` by trying every pair and triplet in three bins of phi; of the parameters, only
 * `weight`. It shares the kernels' arithmetic for one doublet or triplet, so that the two agree to the bit.
 */
void oracle_search(const track_cuts *cuts, track_result *result);

typedef struct oracle_counts {
    double doublets, triplets; /* of the middles that have both a bottom and a top */
} oracle_counts;

/** Scales up the counts for about `sample` evenly spaced middles. */
oracle_counts oracle_estimate_counts(const track_cuts *cuts, const track_result *result, size_t sample);

void oracle_free(track_result *result);

/** For qsort and bsearch over the keys of cells. */
int oracle_compare_keys(const void *left, const void *right);

/** Zeroed memory. Ends the program if there is none. */
void *oracle_allocate(size_t count, size_t size);

#endif
