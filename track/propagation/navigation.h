/** Which layer a track meets next, and where. */
#ifndef TRACK_PROPAGATION_NAVIGATION_H
#define TRACK_PROPAGATION_NAVIGATION_H

#include "../detector/layers.h"
#include "trajectory.h"

/** The path to a layer that the track does not reach in one step. */
#define TRACK_NEVER 1e9F

/** No step to a disc is longer, in mm of transverse path. */
#define TRACK_MAX_STEP 2000.0F

WEFT_FUNCTION float track_radius(const track_trajectory *at) {
    return weft_sqrt(at->x * at->x + at->y * at->y);
}

/** The transverse path, of either sign, to where the track crosses `radius` on its way out. */
WEFT_FUNCTION float track_path_to_radius(const track_trajectory *at, float radius) {
    const float curvature = track_curvature(at);
    const float outwards = at->x * at->cos_phi + at->y * at->sin_phi;
    const float left = at->y * at->cos_phi - at->x * at->sin_phi;
    const float gap = radius * radius - at->x * at->x - at->y * at->y;
    /* The crossing of two circles is a quadratic equation in `tangent` = 2 tan(turning angle / 2) /
     * curvature. */
    const float discriminant =
        squared(outwards) + gap * (1 + curvature * left - 0.25F * gap * squared(curvature));
    if (!(discriminant > 0))
        return TRACK_NEVER;
    const float tangent = gap / (outwards + weft_sqrt(discriminant));
    const float tan2 = squared(0.5F * curvature * tangent);
    return tan2 < 1 ? tangent * arctangent_ratio(tan2) : TRACK_NEVER;
}

WEFT_FUNCTION float track_path_to_z(const track_trajectory *at, float z) {
    const float path = (z - at->z) / at->slope;
    const bool is_near =
        weft_abs(path * track_curvature(at)) < TRACK_MAX_TURN && weft_abs(path) < TRACK_MAX_STEP;
    return is_near ? path : TRACK_NEVER;
}

/** The transverse path to the middle of a layer's depth, for a helix in the local field. */
WEFT_FUNCTION float track_path_to_layer(const track_trajectory *at, WEFT_GLOBAL const track_layer *layer) {
    return layer->is_disc ? track_path_to_z(at, layer->position) : track_path_to_radius(at, layer->position);
}

WEFT_FUNCTION float track_radius_after(const track_trajectory *at, float path) {
    const float angle = track_curvature(at) * path;
    const float forwards = path * sine_ratio(angle * angle),
                leftwards = path * angle * versine_ratio(angle * angle);
    return weft_sqrt(squared(at->x + forwards * at->cos_phi - leftwards * at->sin_phi) +
                     squared(at->y + forwards * at->sin_phi + leftwards * at->cos_phi));
}

/** How far `along` is inside the layer's nearer edge; negative outside it. */
WEFT_FUNCTION float track_depth_inside(WEFT_GLOBAL const track_layer *layer, float along) {
    return smaller(along - layer->low, layer->high - along);
}

typedef struct track_step {
    int32_t layer; /* or TRACK_NO_LAYER */
    float path;
} track_step;

/** The nearest of a group's layers in the given direction. */
WEFT_FUNCTION int32_t track_first_of(track_layer_set layers, int32_t direction) {
    return direction > 0 ? (int32_t)weft_trailing_zeros(layers)
                         : TRACK_MAX_LAYERS - 1 - (int32_t)weft_leading_zeros(layers);
}

/** The step to the first of `cylinders` that lies ahead. Those that do not, or cannot be reached, are taken
 * out. */
WEFT_FUNCTION track_step track_step_to_cylinder(const track_trajectory *at,
                                                WEFT_GLOBAL const track_layers *layers, int32_t direction,
                                                track_layer_set *cylinders) {
    track_step step = {TRACK_NO_LAYER, TRACK_NEVER};
    while (*cylinders) {
        const int32_t index = track_first_of(*cylinders, direction);
        const float radius = layers->layer[index].position;
        *cylinders &= ~track_layer_bit(index);
        if ((radius * radius - at->x * at->x - at->y * at->y) * (float)direction < 0)
            continue;
        const float path = track_path_to_radius(at, radius);
        if (path != TRACK_NEVER && path * (float)direction >= 0) {
            step.layer = index;
            step.path = path;
        }
        break;
    }
    return step;
}

/**
 * The first of `options` that the track crosses, outwards (`direction` 1) or inwards (-1). A track that
 * passes just outside a layer's edge counts as crossing it, since the helix is only an estimate.
 *
 * Cylinders and discs are each met in their order, so this merges two sorted lists, and stops at the first
 * layer that is hit.
 */
WEFT_FUNCTION track_step track_next_layer(const track_trajectory *at, WEFT_GLOBAL const track_layers *layers,
                                          int32_t direction, track_layer_set options) {
    track_layer_set cylinders = options & layers->group[TRACK_CYLINDERS];
    track_layer_set discs =
        options & layers->group[at->slope > 0 ? TRACK_FORWARD_DISCS : TRACK_BACKWARD_DISCS];
    const float path_per_z = 1 / at->slope;
    const float longest = smaller(TRACK_MAX_TURN / weft_abs(track_curvature(at)), TRACK_MAX_STEP);
    for (;;) {
        const track_step to_cylinder = track_step_to_cylinder(at, layers, direction, &cylinders);
        const float reach = smaller(weft_abs(to_cylinder.path), longest);
        while (discs) {
            const int32_t index = track_first_of(discs, direction);
            WEFT_GLOBAL const track_layer *disc = &layers->layer[index];
            const track_step to_disc = {index, (disc->position - at->z) * path_per_z};
            const float distance = to_disc.path * (float)direction;
            if (!(distance < reach))
                break;
            if (distance > 0 &&
                track_depth_inside(disc, track_radius_after(at, to_disc.path)) > -2 - 0.03F * distance)
                return to_disc;
            discs &= ~track_layer_bit(index);
        }
        if (to_cylinder.layer == TRACK_NO_LAYER ||
            track_depth_inside(&layers->layer[to_cylinder.layer], at->z + at->slope * to_cylinder.path) >
                -3 - 2 * weft_abs(at->slope))
            return to_cylinder;
    }
}

#endif
