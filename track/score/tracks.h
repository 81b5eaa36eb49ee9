/** Compares tracks and vertices with the truth, by the rules in docs/fitting.md. */
#ifndef TRACK_SCORE_TRACKS_H
#define TRACK_SCORE_TRACKS_H

#include "score.h"
#include "spread.h"

#include <weft/track/score.h>

enum { TRACK_MOMENTUM_BINS = 14, TRACK_ABS_ETA_BINS = TRACK_ETA_BINS / 2 };
extern const double track_momentum_edges[TRACK_MOMENTUM_BINS + 1];

enum { TRACK_D0_PULL, TRACK_Z0_PULL, TRACK_PHI_PULL, TRACK_THETA_PULL, TRACK_QOP_PULL, TRACK_PULLS };

/** A fraction, and the same against pT and against eta. */
typedef struct track_rate {
    track_fraction all, by_pt[TRACK_MOMENTUM_BINS], by_eta[TRACK_ETA_BINS];
} track_rate;

/** TrackML's score is summed in these units. */
#define TRACK_SCORE_UNITS 0x1p32

/** Nothing but counts, so that it adds up to the same in any order. */
typedef struct track_quality {
    uint64_t events;
    uint64_t weighted_events, score_sum; /* those in which some hit has a weight, and their scores */
    track_rate efficiency;               /* against the true pT, without the cut on it, and the true eta */
    track_fraction efficiency_of_all;    /* without the cuts on pT and on where a particle starts */
    track_rate fakes, duplicates;        /* against the fitted pT and eta */
    track_spread pt_errors[TRACK_ABS_ETA_BINS]; /* relative */
    track_spread pulls[TRACK_PULLS];
    track_fraction vertex_efficiency, vertex_fakes;
    track_spread vertex_z_errors;
} track_quality;

/**
 * Adds an event that has truth, and whose result has an assignment. `track_particles` is NULL, or gets for
 * each track the particle that made more than half of its hits, or TRACK_NO_ROW.
 */
weft_status track_score_tracks(track_quality *quality, const track_detector *detector,
                               const track_settings *settings, const track_record *record,
                               const weft_track_result *result, uint32_t *track_particles);
void track_quality_add(track_quality *total, const track_quality *part);

weft_track_scores_row track_quality_figures(const track_quality *quality);

/** The selection of particles, with the values that are usual for tracks in place of each NaN. */
track_scoring track_scoring_for_tracks(const track_settings *settings);

#endif
