/** A pion's way through the field and the material. */
#ifndef TRACK_FLIGHT_H
#define TRACK_FLIGHT_H

#include "helix.h"
#include "layout.h"
#include "track/base/random.h"
#include "track/detector/field.h"

/** What a fast particle loses in silicon, in GeV for each radiation length. */
#define TRACK_LOSS_PER_RADIATION_LENGTH 0.036

typedef struct track_flight {
    track_helix helix;
    double pt, charge;
} track_flight;

/** Moves on to the next layer and returns it, or NULL. `solenoid` is NULL in a uniform field. */
const track_simulated_layer *track_fly_to_layer(track_flight *flight, const track_layout *layout,
                                                const track_field *solenoid);

void track_scatter_in(track_flight *flight, const track_simulated_layer *layer, track_random *random);

/** Returns whether the particle gets through. */
bool track_lose_energy_in(track_flight *flight, const track_simulated_layer *layer, track_random *random);

#endif
