/** A seeded simulation of collisions in a silicon tracker. */
#ifndef TRACK_SIMULATE_H
#define TRACK_SIMULATE_H

#include "track/io/record.h"

/* A barcode has 12 bits for the collision. */
enum { TRACK_DEFAULT_PILEUP = 200, TRACK_MAX_PILEUP = 10000, TRACK_MAX_BARCODED_PILEUP = 3500 };

/** The large detector is shaped like TrackML's. The compact one shares no radius, count or pitch with it. */
typedef enum track_layout_kind { TRACK_LARGE_LAYOUT, TRACK_COMPACT_LAYOUT, TRACK_LAYOUTS } track_layout_kind;

typedef struct track_simulation {
    uint64_t seed;
    double pileup; /* the mean number of soft collisions, beside one hard one */
    double field;  /* T, at the centre; 0 for the layout's own */
    track_layout_kind layout;
    bool has_strips, has_solenoid, has_energy_loss;
} track_simulation;

/**
 * The plain simulation has the large detector's pixels in a uniform field, and its particles' ids count up.
 * All others give them TrackML's barcodes, and say how many hits each has.
 */
static inline bool track_simulation_is_plain(const track_simulation *simulation) {
    return simulation->layout == TRACK_LARGE_LAYOUT && !simulation->has_strips && !simulation->has_solenoid &&
           !simulation->has_energy_loss;
}

/** Builds the detector in a zeroed one, with the drift angles of `settings`. */
weft_status track_simulate_layout(track_detector *detector, const track_simulation *simulation,
                                  const track_settings *settings);

/** The same for the plain simulation. */
static inline weft_status track_simulate_detector(track_detector *detector, const track_settings *settings) {
    return track_simulate_layout(detector, &(track_simulation){0}, settings);
}

/** Sets the field and the energy loss in `conditions` to the simulation's. */
void track_simulated_conditions(track_conditions *conditions, const track_simulation *simulation);

/**
 * Fills a zeroed record with hits, cells and truth. The outcome depends only on the arguments. `detector` is
 * the simulation's own.
 */
weft_status track_simulate_event(track_record *record, const track_detector *detector,
                                 track_simulation simulation, uint64_t number);

#endif
