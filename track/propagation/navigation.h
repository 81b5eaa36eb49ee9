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

/** The path through a layer over its thickness, for a track that is on it. Modules are finite, which limits
 * it. */
WEFT_FUNCTION float track_slant(const track_trajectory *at, WEFT_GLOBAL const track_layer *layer) {
    const float most_slant = 10;
    const float outwards = (at->x * at->cos_phi + at->y * at->sin_phi) / layer->position;
    const float along_normal = layer->is_disc ? weft_abs(at->slope) : larger(outwards, 1 / most_slant);
    return smaller(weft_sqrt(track_secant2(at)) / along_normal, most_slant);
}

typedef struct track_step {
    int32_t layer; /* or TRACK_NO_LAYER */
    float path;
} track_step;

/*
 * Both searches below first pass over layers that a comparison rules out, in a loop of its own, so that the
 * lanes of a GPU reach the costly test together. A track that passes just outside a layer's edge is sent
 * there too, since the helix is only an estimate.
 */

WEFT_FUNCTION track_step track_next_cylinder(const track_trajectory *at,
                                             WEFT_GLOBAL const track_layers *layers, int32_t direction,
                                             track_layer_set skipped, float radius) {
    const int32_t count = layers->group_first[TRACK_CYLINDERS + 1];
    const int32_t end = direction > 0 ? count : -1;
    const float tolerance = 3 + 2 * weft_abs(at->slope);
    const bool towards_high_z = at->slope * (float)direction > 0;
    track_step step = {TRACK_NO_LAYER, TRACK_NEVER};
    for (int32_t index = direction > 0 ? 0 : count - 1;; index += direction) {
        for (; index != end; index += direction) {
            WEFT_GLOBAL const track_layer *layer = &layers->layer[index];
            /* No path is shorter than the gap in radius, so the track gets at least to this z. */
            const float gap = layer->position - radius, z = at->z + at->slope * gap;
            const float before_end = towards_high_z ? layer->high - z : z - layer->low;
            if ((gap * (float)direction >= 0) & (before_end > -tolerance) &
                !(skipped & track_layer_bit(index)))
                break;
        }
        if (index == end)
            return step;
        WEFT_GLOBAL const track_layer *layer = &layers->layer[index];
        const float path = track_path_to_radius(at, layer->position);
        if (path == TRACK_NEVER || path * (float)direction < 0)
            return step;
        if (track_depth_inside(layer, at->z + at->slope * path) > -tolerance) {
            step.layer = index;
            step.path = path;
            return step;
        }
    }
}

/** The first disc that comes before `step`, or else `step`. */
WEFT_FUNCTION track_step track_next_disc(const track_trajectory *at, WEFT_GLOBAL const track_layers *layers,
                                         int32_t direction, track_layer_set skipped, float radius,
                                         track_step step) {
    const int32_t group = at->slope > 0 ? TRACK_FORWARD_DISCS : TRACK_BACKWARD_DISCS;
    const int32_t first = layers->group_first[group], last = layers->group_first[group + 1] - 1;
    const int32_t end = direction > 0 ? last + 1 : first - 1;
    const float heading = at->slope > 0 ? (float)direction : (float)-direction;
    const float reach = smaller(weft_abs(step.path), TRACK_MAX_STEP) * weft_abs(at->slope);
    const float radial_tolerance = 10;
    for (int32_t index = direction > 0 ? first : last;; index += direction) {
        for (; index != end; index += direction) {
            WEFT_GLOBAL const track_layer *layer = &layers->layer[index];
            const float gap = (layer->position - at->z) * heading;
            if (gap > reach)
                return step;
            const float before_end = direction > 0 ? layer->high - radius : radius - layer->low;
            if ((gap > 0) & (before_end > -radial_tolerance) & !(skipped & track_layer_bit(index)))
                break;
        }
        if (index == end)
            return step;
        WEFT_GLOBAL const track_layer *layer = &layers->layer[index];
        const float path = track_path_to_z(at, layer->position);
        if (path == TRACK_NEVER)
            return step;
        if (track_depth_inside(layer, track_radius_after(at, path)) > -2 - 0.03F * weft_abs(path)) {
            step.layer = index;
            step.path = path;
            return step;
        }
    }
}

/** The next layer outwards (`direction` 1) or inwards (-1) that is not in `skipped`. */
WEFT_FUNCTION track_step track_next_layer(const track_trajectory *at, WEFT_GLOBAL const track_layers *layers,
                                          int32_t direction, track_layer_set skipped) {
    const float radius = track_radius(at);
    const track_step to_cylinder = track_next_cylinder(at, layers, direction, skipped, radius);
    return track_next_disc(at, layers, direction, skipped, radius, to_cylinder);
}

#endif
