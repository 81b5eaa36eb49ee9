/** Compares tracks and vertices with the truth, by the rules in docs/tracking-scoring.md. */
#ifndef TRACK_SCORE_TRACKS_H
#define TRACK_SCORE_TRACKS_H

#include "score.h"
#include "spread.h"

#include <weft/track/score.h>

enum { TRACK_MOMENTUM_BINS = 14, TRACK_ABS_ETA_BINS = TRACK_ETA_BINS / 2 };
extern const double track_momentum_edges[TRACK_MOMENTUM_BINS + 1];

enum { TRACK_D0_PULL, TRACK_Z0_PULL, TRACK_PHI_PULL, TRACK_THETA_PULL, TRACK_QOP_PULL, TRACK_PULLS };
enum { TRACK_PULL_BINS = 50 };
#define TRACK_MAX_BINNED_PULL 5.0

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
    uint64_t pull_counts[TRACK_PULLS][TRACK_PULL_BINS]; /* the same in equal bins */
    track_fraction wrong_charges;                       /* among the tracks that have pulls */
    track_fraction vertex_efficiency, vertex_fakes;
    track_spread vertex_z_errors;
} track_quality;

/** What the truth says about one track. */
typedef struct track_verdict {
    uint32_t hits;        /* those that are judged */
    uint32_t particle;    /* the row of the one that made more than half of them, or TRACK_NO_ROW */
    uint32_t shared_hits; /* how many that particle made */
    bool is_matched;      /* whether they are also more than half of the particle's */
    bool is_fake, is_duplicate;
} track_verdict;

/** What the truth says about one event. Starts zeroed, and is to be freed even after a failure. */
typedef struct track_verdicts {
    track_verdict *tracks;  /* by row, which is the id less 1 */
    bool *is_vertex_paired; /* with a collision; by row */
    double *missed_z;       /* of the collisions that should have been found, and were not */
    size_t missed_count;
} track_verdicts;

void track_verdicts_free(track_verdicts *verdicts);

/** Adds an event that has truth, and whose result has an assignment. */
weft_status track_score_tracks(track_quality *quality, const track_detector *detector,
                               const track_settings *settings, const track_record *record,
                               const weft_track_result *result, track_verdicts *verdicts);
void track_quality_add(track_quality *total, const track_quality *part);

weft_track_scores_row track_quality_figures(const track_quality *quality);

/** The selection of particles, with the values that are usual for tracks in place of each NaN. */
track_scoring track_scoring_for_tracks(const track_settings *settings);

#endif
