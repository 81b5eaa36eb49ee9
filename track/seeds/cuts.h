/** The settings of the search for seeds. docs/tracking-seeds.md has the selection. */
#ifndef TRACK_CUTS_H
#define TRACK_CUTS_H

#include "track/base/setting.h"

enum { TRACK_MAX_PHI_BINS = 4096, TRACK_MAX_SEEDS_PER_MIDDLE = 16 };

/** track_cut_list says what each means. */
typedef struct track_cuts {
    double field;
    double min_pt;
    double scattering_max_pt;
    double radiation_lengths;
    double scattering_sigmas;
    double max_radius;
    double max_z;
    int phi_bins;
    double min_delta_radius;
    double max_delta_radius;
    double max_delta_z;
    double max_cot_theta;
    double max_z_origin;
    double max_impact;
    double curvature_tolerance;
    double min_top_separation;
    double confirmation_weight;
    double outer_radius;
    double inner_top_weight;
    double outer_bottom_weight;
    double outer_bottom_min_weight;
    int seeds_per_middle;
    double keep_weight;
    double keep_bottom_radius;
    double sigma_qopt;
    double sigma_relative_pt;
    double sigma_theta;
} track_cuts;

/** All but `field` and `phi_bins`, which have rules of their own, are plain numbers. Ends with a row of
 * zeros. */
extern const track_setting track_cut_list[];

/** The bins that are about as wide as the azimuth between the outermost doublet's points can be. */
int track_phi_bins_for(const track_cuts *cuts);

/** Refuses cuts that contradict each other. */
weft_status track_cuts_check(const track_cuts *cuts);

#endif
