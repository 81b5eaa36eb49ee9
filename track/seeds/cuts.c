#include "cuts.h"

#include "track/base/error.h"
#include "track/base/units.h"

#include <math.h>

#define REAL(...) TRACK_REAL(track_cuts, __VA_ARGS__)
#define COUNT(...) TRACK_COUNT(track_cuts, __VA_ARGS__)

#define PIXEL_RADIUS 200

/* The ranges are far wider than any use, and keep every derived value finite in single precision. */
const track_setting track_cut_list[] = {
    REAL(field, 1.99724, -100, 100, "the magnetic field along z, of either sign, T"),
    REAL(min_pt, 0.5, 1e-3, 1e4, "least transverse momentum, GeV"),
    REAL(scattering_max_pt, 10, 1e-3, 1e6, "pT above which the scattering allowance stays the same, GeV"),
    REAL(radiation_lengths, 0.05, 1e-6, 100, "material between two points"),
    REAL(scattering_sigmas, 3, 1e-3, 1e4, "width of the scattering allowance"),
    REAL(max_radius, PIXEL_RADIUS, 1e-3, 1e5, "points lie below this radius, mm"),
    REAL(max_z, 2000, 1e-3, 1e5, "largest |z| of a point, mm"),
    COUNT(phi_bins, 78, 1, TRACK_MAX_PHI_BINS, "partners lie in adjacent bins; auto follows the other cuts"),
    REAL(min_delta_radius, 20, 0, 1e5, "least radial distance in a doublet, mm"),
    REAL(max_delta_radius, 80, 1e-3, 1e5, "largest radial distance in a doublet, mm"),
    REAL(max_delta_z, 450, 1e-3, 1e6, "largest |dz| in a doublet, mm"),
    REAL(max_cot_theta, 27.2845, 1e-3, 1e5, "largest |dz/dr| of a doublet"),
    REAL(max_z_origin, 250, 1e-3, 1e6, "largest |z| at which a doublet meets the beam, mm"),
    REAL(max_impact, 10, 0, 1e5, "largest transverse impact parameter, mm"),
    REAL(curvature_tolerance, 3e-5, 0, 1, "triplets this close in curvature confirm each other, 1/mm"),
    REAL(min_top_separation, 5, 0, 1e5, "least radial distance of a confirming top, mm"),
    REAL(confirmation_weight, 200, 0, 1e6, "weight for each of up to two confirmations"),
    REAL(outer_radius, 150, 0, 1e5, "divides inner from outer points, mm"),
    REAL(inner_top_weight, 200, 0, 1e6, "weight for a top inside outer_radius"),
    REAL(outer_bottom_weight, 400, 0, 1e6, "weight for a bottom outside outer_radius"),
    REAL(outer_bottom_min_weight, 380, -1e6, 1e6, "least weight of a triplet with such a bottom"),
    COUNT(seeds_per_middle, 5, 1, TRACK_MAX_SEEDS_PER_MIDDLE, "heaviest triplets considered for a middle"),
    REAL(keep_weight, 200, -1e6, 1e6, "a seed after a middle's first needs more weight than this,"),
    REAL(keep_bottom_radius, 43, 0, 1e5, "or a bottom outside this radius, mm"),
    REAL(sigma_qopt, 0.1, 0, 1e3, "uncertainty of q/pT in var_qop, 1/GeV"),
    REAL(sigma_relative_pt, 0.1, 0, 1e3, "relative uncertainty of pT in var_qop"),
    REAL(sigma_theta, M_PI / 180, 0, M_PI, "uncertainty of theta in var_qop, rad"),
    {0},
};

weft_status track_cuts_check(const track_cuts *cuts) {
    if (cuts->min_delta_radius >= cuts->max_delta_radius)
        return track_refuse("min_delta_radius (%g) must be less than max_delta_radius (%g)",
                            cuts->min_delta_radius, cuts->max_delta_radius);
    if (2 * cuts->min_delta_radius >= cuts->max_radius)
        return track_refuse(
            "max_radius (%g) leaves no room for three points that are min_delta_radius (%g) apart",
            cuts->max_radius, cuts->min_delta_radius);
    return WEFT_OK;
}

/* asin(opposite / hypotenuse), which stays at a right angle where there is no such triangle. */
static double angle_facing(double opposite, double hypotenuse) {
    return opposite > 0 ? asin(opposite / fmax(opposite, hypotenuse)) : 0;
}

int track_phi_bins_for(const track_cuts *cuts) {
    const double diameter = 2 * cuts->min_pt / (fabs(cuts->field) * TRACK_GEV_PER_MM_AND_TESLA);
    /* Further out the bins would narrow, and lose doublets of the inner layers that they now hold. */
    const double outer_radius = fmin(fmin(cuts->max_radius, PIXEL_RADIUS), diameter);
    /* Tracks that may miss the beam by more than the outer radius can turn by any angle. */
    if (cuts->max_impact >= outer_radius)
        return 1;
    const double inner_radius = fmax(outer_radius - cuts->max_delta_radius, 0);
    const double bending = angle_facing(outer_radius, diameter) - angle_facing(inner_radius, diameter);
    const double displacement =
        angle_facing(cuts->max_impact, inner_radius) - angle_facing(cuts->max_impact, outer_radius);
    return (int)fmin(ceil(2 * M_PI / (bending + displacement)), TRACK_MAX_PHI_BINS);
}
