/** Compares seeds with the truth, by the rules in docs/tracking-scoring.md. */
#ifndef TRACK_SCORE_H
#define TRACK_SCORE_H

#include "track/io/record.h"

#include <math.h>

enum { TRACK_PT_BINS = 12, TRACK_ETA_BINS = 16, TRACK_RESIDUAL_BINS = 500 };

#define TRACK_MAX_BINNED_ETA 4.0
#define TRACK_MAX_RESIDUAL 0.25
extern const double track_pt_edges[TRACK_PT_BINS + 1];

typedef struct track_fraction {
    uint64_t found, counted;
} track_fraction;

static inline void track_fraction_add(track_fraction *total, track_fraction part) {
    total->found += part.found;
    total->counted += part.counted;
}

/** NaN if nothing was counted. */
static inline double track_fraction_value(track_fraction fraction) {
    return fraction.counted ? (double)fraction.found / (double)fraction.counted : NAN;
}

/** Which of `bins` equal bins from `low` to `high` holds a value. The end bins take the tails. */
static inline int track_bin_of(double value, double low, double high, int bins) {
    return (int)fmin(fmax((value - low) / (high - low) * bins, 0), bins - 1);
}

static inline void track_counts_add(uint64_t *total, const uint64_t *part, int bins) {
    for (int bin = 0; bin < bins; bin++)
        total[bin] += part[bin];
}

/** Nothing but counts, so that scores add up to the same in any order. */
typedef struct track_score {
    uint64_t events, seeds, true_seeds, seeded_particles;
    track_fraction efficiency;
    track_fraction by_pt[TRACK_PT_BINS];   /* without the cut on pT */
    track_fraction by_eta[TRACK_ETA_BINS]; /* without the cut on eta */
    /* (seed's pT - true pT) / true pT, for true seeds of the particles of by_pt. The end bins take the tails.
     */
    uint64_t residuals[TRACK_PT_BINS][TRACK_RESIDUAL_BINS];
} track_score;

/** Adds an event that has truth. `seed_particles` is NULL, or gets each seed's particle, or TRACK_NO_ROW for
 * a fake. */
weft_status track_score_seeds(track_score *score, const track_detector *detector,
                              const track_settings *settings, const track_record *record,
                              const weft_track_result *result, uint32_t *seed_particles);
void track_score_add(track_score *total, const track_score *part);

/** The selection of particles, with the values that are usual for seeds in place of each NaN. */
track_scoring track_scoring_for_seeds(const track_settings *settings);

static inline track_fraction track_fake_rate(const track_score *score) {
    return (track_fraction){score->seeds - score->true_seeds, score->seeds};
}

static inline track_fraction track_duplicate_rate(const track_score *score) {
    return (track_fraction){score->true_seeds - score->seeded_particles, score->true_seeds};
}

#endif
