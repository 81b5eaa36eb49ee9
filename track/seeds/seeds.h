/** The stage that finds triplets of points which could lie on one helix. */
#ifndef TRACK_SEEDS_H
#define TRACK_SEEDS_H

#include "cuts.h"
#include "selection.h"
#include "track/engine/stage.h"

extern const track_stage track_seeds_stage;

/** Derives what the kernels compare with. */
track_selection track_selection_from(const track_cuts *cuts);

#endif
