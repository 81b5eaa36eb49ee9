/** How the tracks and vertices of a run are distributed. It needs no truth. */
#ifndef TRACK_CENSUS_H
#define TRACK_CENSUS_H

#include "track/score/tracks.h"

enum { TRACK_HIT_COUNT_BINS = 24, TRACK_CHI2_BINS = 40, TRACK_BEAM_BINS = 40 };
#define TRACK_MAX_BINNED_CHI2 5.0 /* for each degree of freedom */

/** Nothing but counts, so that it adds up to the same in any order. The end bins take the tails. */
typedef struct track_census {
    uint64_t by_pt[TRACK_MOMENTUM_BINS], by_eta[TRACK_ETA_BINS];
    uint64_t by_hits[TRACK_HIT_COUNT_BINS], by_chi2[TRACK_CHI2_BINS];
    uint64_t vertices_by_z[TRACK_BEAM_BINS];
} track_census;

/** The bins of the vertices reach this far to either side of the beam's centre. */
double track_binned_beam_reach(const track_settings *settings);

void track_census_take(track_census *census, const track_settings *settings, const weft_track_result *result);
void track_census_add(track_census *total, const track_census *part);

#endif
