/** What the finding's kernels are told to do: the same for every event. docs/tracks.md explains the method.
 */
#ifndef TRACK_FINDING_PLAN_H
#define TRACK_FINDING_PLAN_H

#include "../detector/layers.h"

#include <weft/schema.h>

/** How a track is followed from layer to layer. Costs are in log-odds. */
typedef struct follow_cuts {
    float max_chi2;         /* of a hit */
    float window_sigmas;    /* the half width of the search for hits */
    float tail_freedom;     /* the degrees of freedom of the residuals' Student distribution */
    float hole_cost;        /* of a layer without a hit */
    float stop_cost;        /* of ending inside the detector */
    float max_drop;         /* following ends when the log-odds have fallen this far below their best, */
    int32_t max_holes;      /* or after this many holes in a row */
    float min_odds;         /* of a finished candidate, */
    float min_outward_odds; /* and of one that is worth following back inwards */
    int32_t is_extension;   /* whether the candidates are whole tracks already, or else seeds */
} follow_cuts;

/** What one pass looks for. */
typedef struct pass_cuts {
    float max_curvature;  /* in 1/mm */
    float beam_z, max_z0; /* the middle of the luminous region, and how far from it a seed may point */
    float z0_spread;      /* of the tracks that it looks for */
    float origin_cost;    /* in log-odds: how much rarer those are than tracks from the beam */
    float max_d0;         /* with 0, a seed's circle goes through the beam */
    float max_seed_chi2;  /* of a seed's third hit */
    float min_seed_odds;
    int32_t third_is_outside; /* whether the third hit lies outside the doublet, or else inside it */
} pass_cuts;

/** Two layers whose hits a pass pairs into doublets, and the layers in which it may find their third hits. */
typedef struct layer_pairing {
    int32_t inner, outer;
    float min_slope, max_slope; /* of the tracks that cross the two at the pass's depths */
    track_layer_set thirds;
} layer_pairing;

/* The pairings of all passes, one pass after another. */
#define TRACK_PAIRINGS(SCALAR, COLUMN, JAGGED) COLUMN(layer_pairing, pairing)
WEFT_TABLE(pairings, TRACK_PAIRINGS, WEFT_SOA);

#endif
