/** A seeded simulation of collisions in a pixel detector shaped like TrackML's. */
#ifndef TRACK_SIMULATE_H
#define TRACK_SIMULATE_H

#include "track/io/record.h"

enum { TRACK_DEFAULT_PILEUP = 200, TRACK_MAX_PILEUP = 10000 };

typedef struct track_simulation {
    uint64_t seed;
    double pileup; /* the mean number of soft collisions, beside one hard one */
    double field;  /* T */
} track_simulation;

/** Builds the detector in a zeroed one, with the drift angles of `settings`. */
weft_status track_simulate_detector(track_detector *detector, const track_settings *settings);

/**
 * Fills a zeroed record with hits, cells and truth. The outcome
 * depends only on the arguments. `detector` is track_simulate_detector's.
 */
weft_status track_simulate_event(track_record *record, const track_detector *detector,
                                 track_simulation simulation, uint64_t number);

#endif
