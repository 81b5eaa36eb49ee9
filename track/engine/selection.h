#ifndef TRACK_PIPELINE_SELECTION_H
#define TRACK_PIPELINE_SELECTION_H

#include "track/model.h"
#include "track/seeds/selection.h"

/** Derives what the kernels compare with. */
track_selection track_selection_from(const track_cuts *cuts);

/** For qsort: the order of a track_result's seeds. */
int track_compare_seeds(const void *left_seed, const void *right_seed);

#endif
