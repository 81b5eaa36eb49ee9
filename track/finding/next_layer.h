/**
 * Which layer a track meets next. Cylinders and discs are each met in their order, so this merges two sorted
 * lists: it looks at the first cylinder and the first disc of the track's route, takes the nearer if the
 * track hits it, and otherwise strikes it out and looks again. One look is usually enough.
 */
#ifndef TRACK_FINDING_NEXT_LAYER_H
#define TRACK_FINDING_NEXT_LAYER_H

#include "../propagation/navigation.h"
#include "plan.h"

/** All that choosing needs of a layer. */
typedef struct WEFT_ALIGNED(16) layer_outline {
    float position, low, high;
    int32_t index; /* TRACK_NO_LAYER if none is left */
} layer_outline;

WEFT_FUNCTION int32_t route_of_track(const track_trajectory *at, int32_t index, const track_layer *layer,
                                     int32_t end) {
    const float radius = track_radius(at), along = layer->is_disc ? radius : at->z;
    const int32_t stretch =
        slot_of((along - layer->low) * (float)ROUTE_STRETCHES / (layer->high - layer->low), ROUTE_STRETCHES);
    return route_row(index, end, stretch, at->slope > 0, slope_bin_of(at->slope));
}

/** The first layer of `set`, which are all of one group, on the way to that end of the track. */
WEFT_FUNCTION layer_outline first_of(WEFT_GLOBAL const track_layers *layers, track_layer_set set,
                                     int32_t end) {
    /* The extra bit gives an empty set some layer to read, and saves a branch. */
    const int32_t last = TRACK_MAX_LAYERS - 1;
    const int32_t index = end == OUTER_END ? (int32_t)weft_trailing_zeros(set | track_layer_bit(last))
                                           : last - (int32_t)weft_leading_zeros(set | 1);
    WEFT_GLOBAL const track_layer *layer = &layers->layer[index];
    const layer_outline outline = {layer->position, layer->low, layer->high, index | -(int32_t)(set == 0)};
    return outline;
}

/** What a look has struck out of a route. */
enum { FIRST_CYLINDER = 1, ALL_CYLINDERS = 2, FIRST_DISC = 4, ALL_DISCS = 8 };

typedef struct layer_step {
    int32_t layer; /* TRACK_NO_LAYER if the track has left the detector */
    float path;
    int32_t struck_out; /* 0 once the step is settled */
} layer_step;

/** How a track meets one layer. `distance` is TRACK_NEVER if it does not get there, and negative if the layer
 * lies behind it. */
typedef struct approach {
    float distance;
    float inside; /* how far within the layer's edges and their margins; negative if it passes by */
} approach;

WEFT_FUNCTION approach approach_cylinder(const track_trajectory *at, layer_outline cylinder,
                                         float direction) {
    const float path = track_path_to_radius(at, cylinder.position), z = at->z + at->slope * path;
    const float gap = (squared(cylinder.position) - at->x * at->x - at->y * at->y) * direction;
    const float ahead = path * direction >= 0 ? weft_abs(path) : TRACK_NEVER, distance = gap < 0 ? -1 : ahead;
    const approach way = {cylinder.index == TRACK_NO_LAYER ? TRACK_NEVER : distance,
                          smaller(z - cylinder.low, cylinder.high - z) + track_cylinder_margin(at->slope)};
    return way;
}

WEFT_FUNCTION approach approach_disc(const track_trajectory *at, layer_outline disc, float direction) {
    const float path = (disc.position - at->z) / at->slope, radius = track_radius_after(at, path);
    const float distance = path * direction;
    const float reach = larger(distance * (1 / TRACK_MAX_STEP),
                               distance * weft_abs(track_curvature(at)) * (1 / TRACK_MAX_TURN));
    const float within_reach = reach < 1 ? distance : TRACK_NEVER;
    const approach way = {disc.index == TRACK_NO_LAYER ? TRACK_NEVER : within_reach,
                          smaller(radius - disc.low, disc.high - radius) + track_disc_margin(distance)};
    return way;
}

WEFT_FUNCTION int32_t struck_by(approach way, int32_t first, int32_t all) {
    const int32_t if_reached = smaller(way.distance, way.inside) >= 0 ? 0 : first;
    return way.distance == TRACK_NEVER ? all : if_reached;
}

/** `direction` is 1 outwards and -1 inwards. */
WEFT_FUNCTION layer_step look_at(const track_trajectory *at, layer_outline cylinder, layer_outline disc,
                                 float direction) {
    const approach to_cylinder = approach_cylinder(at, cylinder, direction),
                   to_disc = approach_disc(at, disc, direction);
    const int32_t of_cylinders = struck_by(to_cylinder, FIRST_CYLINDER, ALL_CYLINDERS),
                  of_discs = struck_by(to_disc, FIRST_DISC, ALL_DISCS);
    const bool disc_is_nearer = to_disc.distance < to_cylinder.distance;
    const int32_t nearer = disc_is_nearer ? disc.index : cylinder.index,
                  of_nearer = disc_is_nearer ? of_discs : of_cylinders;
    const float distance = smaller(to_disc.distance, to_cylinder.distance);
    layer_step step;
    step.layer = distance == TRACK_NEVER ? TRACK_NO_LAYER : nearer;
    step.path = distance * direction;
    step.struck_out = of_nearer & (FIRST_CYLINDER | FIRST_DISC) ? of_cylinders | of_discs : 0;
    return step;
}

WEFT_FUNCTION track_layer_set struck_layers(int32_t struck_out, int32_t cylinder, int32_t disc,
                                            track_layer_set all_cylinders) {
    const int32_t last = TRACK_MAX_LAYERS - 1;
    const track_layer_set cylinders = (track_layer_set)((struck_out & FIRST_CYLINDER) != 0)
                                      << (cylinder & last);
    const track_layer_set discs = (track_layer_set)((struck_out & FIRST_DISC) != 0) << (disc & last);
    return cylinders | discs | (all_cylinders & -(track_layer_set)((struck_out & ALL_CYLINDERS) != 0)) |
           (~all_cylinders & -(track_layer_set)((struck_out & ALL_DISCS) != 0));
}

#endif
