/** Where a track meets a layer. */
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
    const float tangent = gap / (outwards + weft_sqrt(weft_abs(discriminant)));
    const float tan2 = squared(0.5F * curvature * tangent);
    const float path = tangent * arctangent_ratio(tan2);
    return ((discriminant > 0) & (tan2 < 1)) ? path : TRACK_NEVER;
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

/* A track that passes within these distances of a layer's edge, in mm, may yet hit it. */

WEFT_FUNCTION float track_disc_margin(float path) {
    return 2 + 0.03F * path;
}

WEFT_FUNCTION float track_cylinder_margin(float slope) {
    return 3 + 2 * weft_abs(slope);
}

#endif
