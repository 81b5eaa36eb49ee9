/** Where the modules of the simulated detectors are. */
#ifndef TRACK_LAYOUT_H
#define TRACK_LAYOUT_H

#include "simulate.h"

enum {
    TRACK_MAX_RINGS = 3,
    TRACK_MAX_NEAR_MODULES = 3 * TRACK_MAX_RINGS,
    TRACK_MAX_PLACES = 8,
    TRACK_MAX_SYSTEMS = 3
};

typedef struct track_ring {
    double radius;
    int module_count;
    double half_u; /* of a disc's modules; 0 in a barrel */
} track_ring;

/** A barrel and its two end caps, with one kind of sensor. Each list ends with a 0, or where its array does.
 */
typedef struct track_system {
    uint32_t backward_volume; /* the barrel's and the forward discs' are the next two */
    track_module barrel_sensor, disc_sensor;
    double radiation_lengths;            /* of a layer */
    track_ring barrel[TRACK_MAX_PLACES]; /* each layer's staves */
    int modules_in_stave;
    double stave_step, stave_tilt;
    double discs[TRACK_MAX_PLACES]; /* their distances from the centre */
    track_ring rings[TRACK_MAX_RINGS];
} track_system;

/** The pixels come first, and then the strips. */
typedef struct track_design {
    track_system systems[TRACK_MAX_SYSTEMS];
    double field, solenoid_half_length, solenoid_radius;
} track_design;

extern const track_design track_designs[TRACK_LAYOUTS];

typedef struct track_simulated_layer {
    const track_system *system;
    const track_ring *staves; /* NULL for a disc */
    double position;          /* a barrel's radius, or a disc's z */
    double low, high;         /* the extent of its material, in z or in r */
    int first_module;
} track_simulated_layer;

/** The layers in the order of their modules. */
typedef struct track_layout {
    track_simulated_layer layers[3 * TRACK_MAX_PLACES * TRACK_MAX_SYSTEMS];
    int layer_count, module_count;
    double outer_radius; /* past which no particle is followed */
} track_layout;

void track_lay_out(track_layout *layout, const track_simulation *simulation);

/** Lists the indices of the modules that a track through `point` on a layer may cross, and counts them. */
size_t track_modules_near(const track_simulated_layer *layer, const double point[3],
                          uint32_t modules[TRACK_MAX_NEAR_MODULES]);

#endif
