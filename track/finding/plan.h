/** What the finding's kernels are told to do, which is the same for every event. See
 * docs/tracking-finding.md. */
#ifndef TRACK_FINDING_PLAN_H
#define TRACK_FINDING_PLAN_H

#include "../detector/layers.h"

#include <weft/schema.h>

/** How a track is followed from layer to layer. Costs are in log-odds. */
typedef struct follow_cuts {
    float max_chi2;       /* of a hit */
    float window_sigmas;  /* the half width of the search for hits */
    float tail_freedom;   /* of the Student's t that residuals are taken to follow */
    float hole_cost;      /* of a layer without a hit */
    float stop_cost;      /* of ending inside the detector */
    float max_drop;       /* following ends when the log-odds have fallen this far below their best, */
    int32_t max_holes;    /* or at this number of consecutive holes */
    int32_t is_extension; /* whether the candidates are whole tracks already, or else seeds */
    int32_t fills_holes;  /* whether the extension also sweeps inwards, through all of a track */
} follow_cuts;

/** What one pass looks for. */
typedef struct WEFT_ALIGNED(16) pass_cuts {
    float max_curvature;      /* in 1/mm */
    float beam_z, max_z0;     /* the middle of the luminous region, and how far from it a seed may point */
    float z0_spread;          /* of the tracks that it looks for */
    float origin_cost;        /* in log-odds: how much rarer those are than tracks from the beam */
    float max_d0;             /* 0 if the pass looks only for tracks from the beam */
    int32_t third_is_outside; /* whether the third hit lies outside the doublet, or else inside it */
    float max_seed_chi2;      /* of a seed's third hit */
    /* The least log-odds: of a seed, of one that is grown although it lost its auction, of a candidate that
     * is worth following back inwards, and of a finished one. */
    float min_seed_odds, min_retry_odds, min_outward_odds, min_track_odds;
} pass_cuts;

#define TRACK_PASSES(SCALAR, COLUMN, JAGGED) COLUMN(pass_cuts, cuts)
WEFT_TABLE(planned_passes, TRACK_PASSES, WEFT_SOA);

/** Two layers whose hits a pass pairs into doublets, and the layers in which it may find their third hits. */
typedef struct layer_pairing {
    int32_t pass, inner, outer;
    float min_slope, max_slope;  /* of the tracks that cross the two at the pass's depths */
    float outer_low, outer_high; /* the stretch of the outer layer that those tracks cross */
    track_layer_set thirds;
} layer_pairing;

/* The pairings of all passes, one pass after another. */
#define TRACK_PAIRINGS(SCALAR, COLUMN, JAGGED) COLUMN(layer_pairing, pairing)
WEFT_TABLE(pairings, TRACK_PAIRINGS, WEFT_SOA);

/** The two ends of a track, and the two directions in which it is followed. */
enum { OUTER_END, INNER_END, ENDS };

/*
 * A *route* is the set of layers that a track may meet next. It is looked up by the layer that the track is
 * on, the direction, the stretch of the layer, and the track's slope. The bins of the slope begin at 0 and at
 * 0.75, 1, 1.5, 2, 3 and so on up to 24, which a float's leading bits tell, for each sign.
 */
enum { ROUTE_STRETCHES = 8, ROUTE_SLOPES = 12, ROUTES_PER_LAYER = ENDS * ROUTE_STRETCHES * 2 * ROUTE_SLOPES };

#define TRACK_ROUTES(SCALAR, COLUMN, JAGGED) COLUMN(track_layer_set, layers)
WEFT_TABLE(routes, TRACK_ROUTES, WEFT_SOA);

WEFT_FUNCTION int32_t route_row(int32_t layer, int32_t end, int32_t stretch, bool is_forward,
                                int32_t slope_bin) {
    return (((layer * ENDS + end) * ROUTE_STRETCHES + stretch) * 2 + is_forward) * ROUTE_SLOPES + slope_bin;
}

/** A float's exponent and the first bit of its mantissa, which are this for 0.5. */
enum { SLOPE_BIN_SHIFT = 22, FIRST_SLOPE_BIN = 2 * 126 };

WEFT_FUNCTION int32_t slope_bin_of(float slope) {
    const int32_t bin = (int32_t)(weft_float_bits(weft_abs(slope)) >> SLOPE_BIN_SHIFT) - FIRST_SLOPE_BIN;
    return bin < 0 ? 0 : bin < ROUTE_SLOPES ? bin : ROUTE_SLOPES - 1;
}

WEFT_FUNCTION float least_slope_in_bin(int32_t bin) {
    return bin == 0 ? 0 : weft_float_from_bits((uint32_t)(FIRST_SLOPE_BIN + bin) << SLOPE_BIN_SHIFT);
}

#endif
