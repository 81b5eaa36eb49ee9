/** What makes a doublet and a triplet. The search may skip a pair only where these would refuse it. */
#ifndef TRACK_SEEDS_RULES_H
#define TRACK_SEEDS_RULES_H

#include "selection.h"
#include "track/base/arithmetic.h"

WEFT_FUNCTION int32_t phi_bin_of(track_selection selection, float x, float y) {
    return slot_of((weft_atan2(y, x) + WEFT_PI) * selection.bins_per_radian, selection.phi_bins);
}

typedef struct middle_point {
    float x, y, z, radius;
    float cos_phi, sin_phi;
} middle_point;

/** The sign that makes a partner's differences from the middle "outer minus inner". */
#define INWARDS (-1.0F)
#define OUTWARDS 1.0F

WEFT_FUNCTION middle_point make_middle(float x, float y, float z, float radius) {
    const float inverse = 1 / radius;
    const middle_point middle = {x, y, z, radius, x * inverse, y * inverse};
    return middle;
}

WEFT_FUNCTION bool is_doublet(track_selection selection, middle_point middle, float side, float radius,
                              float z) {
    const float dr = side * (radius - middle.radius), dz = side * (z - middle.z);
    const float rise = weft_abs(dz),
                origin_times_dr = weft_abs(weft_fma(middle.z, dr, -(middle.radius * dz)));
    return (dr > selection.min_delta_radius) & (dr < selection.max_delta_radius) &
           (rise < selection.max_delta_z) & (rise < selection.max_cot_theta * dr) &
           (origin_times_dr < selection.max_z_origin * dr);
}

/** A partner as the middle sees it: along its radius, across it, and the slope between the two. */
typedef struct doublet {
    float along, across, cot_theta;
} doublet;

WEFT_FUNCTION float length_squared(doublet partner) {
    return weft_fma(partner.along, partner.along, partner.across * partner.across);
}

WEFT_FUNCTION doublet make_doublet(middle_point middle, float side, float x, float y, float z) {
    const float dx = x - middle.x, dy = y - middle.y;
    doublet partner = {weft_fma(dx, middle.cos_phi, dy * middle.sin_phi),
                       weft_fma(dy, middle.cos_phi, -(dx * middle.sin_phi)), 0};
    partner.cot_theta = side * (z - middle.z) / weft_sqrt(length_squared(partner));
    return partner;
}

/** The line V = A U + b through both partners, with A = slope / scale and b = intercept / scale: no division.
 */
typedef struct conformal_line {
    float scale, slope, intercept;
} conformal_line;

WEFT_FUNCTION conformal_line line_through(doublet bottom, doublet top) {
    const float bottom_squared = length_squared(bottom), top_squared = length_squared(top);
    const conformal_line line = {weft_fma(top.along, bottom_squared, -(bottom.along * top_squared)),
                                 weft_fma(top.across, bottom_squared, -(bottom.across * top_squared)),
                                 weft_fma(bottom.across, top.along, -(top.across * bottom.along))};
    return line;
}

/* (1 + A^2) scale^2 */
WEFT_FUNCTION float norm_squared(conformal_line line) {
    return weft_fma(line.scale, line.scale, line.slope * line.slope);
}

WEFT_FUNCTION float impact_times_scale(conformal_line line, middle_point middle) {
    return weft_abs(weft_fma(-line.intercept, middle.radius, line.slope)) * middle.radius;
}

WEFT_FUNCTION float impact_of(conformal_line line, middle_point middle) {
    return impact_times_scale(line, middle) / weft_abs(line.scale);
}

/** Half the inverse of the circle's radius, signed. */
WEFT_FUNCTION float curvature_of(conformal_line line) {
    return (line.scale < 0 ? -line.intercept : line.intercept) / weft_sqrt(norm_squared(line));
}

WEFT_FUNCTION bool is_triplet(track_selection selection, middle_point middle, doublet bottom, doublet top) {
    const conformal_line line = line_through(bottom, top);
    const float norm = norm_squared(line), bending = line.intercept * line.intercept;
    const float at_own_pt = selection.scattering_by_bending * bending,
                at_max_pt = selection.scattering_at_max_pt * norm;
    const float allowed =
        weft_fma(bottom.cot_theta, bottom.cot_theta, 1.0F) * (at_own_pt > at_max_pt ? at_own_pt : at_max_pt);
    const float kink = bottom.cot_theta - top.cot_theta;
    return (line.scale != 0) & (selection.min_diameter_squared * bending <= norm) &
           (impact_times_scale(line, middle) <= selection.max_impact * weft_abs(line.scale)) &
           (kink * kink * norm <= allowed);
}

#endif
