/** The cuts as kernels use them. */
#ifndef TRACK_SEEDS_SELECTION_H
#define TRACK_SEEDS_SELECTION_H

#include <weft/launch.h>

/** Derived from a track_cuts, whose names it keeps. */
typedef struct track_selection {
    int32_t phi_bins, seeds_per_middle;
    float bins_per_radian, bands_per_mm, band_width;
    float beam_x, beam_y, beam_z; /* the search counts positions from here */
    float max_radius, max_z;
    float min_delta_radius, max_delta_radius, max_delta_z, max_cot_theta, max_z_origin, max_impact;
    float max_curvature;         /* 1 / (2 Rmin) */
    float min_diameter_squared;  /* (2 Rmin)^2 */
    float scattering_at_max_pt;  /* (sigmas H / max pT)^2 */
    float scattering_by_bending; /* (2 sigmas H / F)^2: times k^2, the same at the triplet's own pT */
    float widest_scattering;     /* sigmas H at the least pT, and a margin */
    float curvature_tolerance, min_top_separation, confirmation_weight;
    float outer_radius, inner_top_weight, outer_bottom_weight, outer_bottom_min_weight;
    float keep_weight, keep_bottom_radius;
    float mm_per_gev; /* 1 / F, with the sign of the field */
    float sigma_qopt, sigma_relative_pt, sigma_theta;
    float radius_margin, z_margin; /* widen the windows by more than rounding can move a cut */
} track_selection;

#endif
