/* Derives what the kernels compare with from the cuts. */
#include "seeds.h"
#include "tuning.h"

#include <math.h>

_Static_assert((int)MOST_PHI_BINS == (int)TRACK_MAX_PHI_BINS,
               "the kernels must hold what the settings allow");
_Static_assert((int)MOST_SEEDS_PER_MIDDLE == (int)TRACK_MAX_SEEDS_PER_MIDDLE,
               "the kernels must hold what the settings allow");

/* A thousand times the rounding of a float, and still too little to cost time. */
static const double MARGIN = 1e-4;

static double highland_angle_at_1_gev(double radiation_lengths) {
    return radiation_lengths > 0
               ? fabs(0.0136 * sqrt(radiation_lengths) * (1 + 0.038 * log(radiation_lengths)))
               : 0;
}

track_selection track_selection_from(const track_cuts *cuts) {
    const double gev_per_mm = fabs(cuts->field) * TRACK_GEV_PER_MM_AND_TESLA;
    const double scattering = cuts->scattering_sigmas * highland_angle_at_1_gev(cuts->radiation_lengths);
    return (track_selection){
        .phi_bins = cuts->phi_bins,
        .seeds_per_middle = cuts->seeds_per_middle,
        .bins_per_radian = (float)(cuts->phi_bins / (2 * M_PI)),
        .bands_per_mm = (float)(RADIAL_BANDS / cuts->max_radius),
        .band_width = (float)(cuts->max_radius / RADIAL_BANDS),
        .max_radius = (float)cuts->max_radius,
        .max_z = (float)cuts->max_z,
        .min_delta_radius = (float)cuts->min_delta_radius,
        .max_delta_radius = (float)cuts->max_delta_radius,
        .max_delta_z = (float)cuts->max_delta_z,
        .max_cot_theta = (float)cuts->max_cot_theta,
        .max_z_origin = (float)cuts->max_z_origin,
        .max_impact = (float)cuts->max_impact,
        .max_curvature = (float)(gev_per_mm / (2 * cuts->min_pt)),
        .min_diameter_squared = (float)pow(2 * cuts->min_pt / gev_per_mm, 2),
        .scattering_at_max_pt = (float)pow(scattering / cuts->scattering_max_pt, 2),
        .scattering_by_bending = (float)pow(2 * scattering / gev_per_mm, 2),
        .widest_scattering =
            (float)(scattering / fmin(cuts->min_pt, cuts->scattering_max_pt) * (1 + MARGIN) + 1e-6),
        .curvature_tolerance = (float)cuts->curvature_tolerance,
        .min_top_separation = (float)cuts->min_top_separation,
        .confirmation_weight = (float)cuts->confirmation_weight,
        .outer_radius = (float)cuts->outer_radius,
        .inner_top_weight = (float)cuts->inner_top_weight,
        .outer_bottom_weight = (float)cuts->outer_bottom_weight,
        .outer_bottom_min_weight = (float)cuts->outer_bottom_min_weight,
        .keep_weight = (float)cuts->keep_weight,
        .keep_bottom_radius = (float)cuts->keep_bottom_radius,
        .mm_per_gev = (float)copysign(1 / gev_per_mm, cuts->field),
        .sigma_qopt = (float)cuts->sigma_qopt,
        .sigma_relative_pt = (float)cuts->sigma_relative_pt,
        .sigma_theta = (float)cuts->sigma_theta,
        .radius_margin = (float)(MARGIN * cuts->max_radius),
        .z_margin = (float)(MARGIN * (cuts->max_z + cuts->max_z_origin)),
    };
}
