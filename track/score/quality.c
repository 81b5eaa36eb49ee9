/* The tracks' scores over many events, and the figures that follow from them. */
#include "tracks.h"

const double track_momentum_edges[TRACK_MOMENTUM_BINS + 1] = {0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9,
                                                              1.3, 2,    3,   5,   10,  20,  50};

/* The bins of |eta| that begin at 1 and at 2.5. */
enum { FIRST_MIDDLE_BIN = 2, FIRST_FORWARD_BIN = 5 };

static void add_rate(track_rate *total, const track_rate *part) {
    track_fraction_add(&total->all, part->all);
    for (int bin = 0; bin < TRACK_MOMENTUM_BINS; bin++)
        track_fraction_add(&total->by_pt[bin], part->by_pt[bin]);
    for (int bin = 0; bin < TRACK_ETA_BINS; bin++)
        track_fraction_add(&total->by_eta[bin], part->by_eta[bin]);
}

void track_quality_add(track_quality *total, const track_quality *part) {
    total->events += part->events;
    total->weighted_events += part->weighted_events;
    total->score_sum += part->score_sum;
    add_rate(&total->efficiency, &part->efficiency);
    track_fraction_add(&total->efficiency_of_all, part->efficiency_of_all);
    add_rate(&total->fakes, &part->fakes);
    add_rate(&total->duplicates, &part->duplicates);
    for (int bin = 0; bin < TRACK_ABS_ETA_BINS; bin++)
        track_spread_add(&total->pt_errors[bin], &part->pt_errors[bin]);
    for (int i = 0; i < TRACK_PULLS; i++) {
        track_spread_add(&total->pulls[i], &part->pulls[i]);
        track_counts_add(total->pull_counts[i], part->pull_counts[i], TRACK_PULL_BINS);
    }
    track_fraction_add(&total->wrong_charges, part->wrong_charges);
    track_fraction_add(&total->vertex_efficiency, part->vertex_efficiency);
    track_fraction_add(&total->vertex_fakes, part->vertex_fakes);
    track_spread_add(&total->vertex_z_errors, &part->vertex_z_errors);
}

static void measure_pt(const track_quality *quality, int first_bin, int end_bin, double *resolution,
                       double *bias) {
    track_spread sum = {0};
    for (int bin = first_bin; bin < end_bin; bin++)
        track_spread_add(&sum, &quality->pt_errors[bin]);
    *resolution = track_spread_width(&sum);
    *bias = track_spread_median(&sum);
}

weft_track_scores_row track_quality_figures(const track_quality *quality) {
    weft_track_scores_row figures = {
        .score = track_fraction_value((track_fraction){quality->score_sum, quality->weighted_events}) /
                 TRACK_SCORE_UNITS,
        .efficiency = track_fraction_value(quality->efficiency.all),
        .efficiency_of_all = track_fraction_value(quality->efficiency_of_all),
        .fake_rate = track_fraction_value(quality->fakes.all),
        .duplicate_rate = track_fraction_value(quality->duplicates.all),
        .d0_pull = track_spread_width(&quality->pulls[TRACK_D0_PULL]),
        .z0_pull = track_spread_width(&quality->pulls[TRACK_Z0_PULL]),
        .phi_pull = track_spread_width(&quality->pulls[TRACK_PHI_PULL]),
        .theta_pull = track_spread_width(&quality->pulls[TRACK_THETA_PULL]),
        .qop_pull = track_spread_width(&quality->pulls[TRACK_QOP_PULL]),
        .vertex_efficiency = track_fraction_value(quality->vertex_efficiency),
        .vertex_fake_rate = track_fraction_value(quality->vertex_fakes),
        .vertex_z_resolution = track_spread_width(&quality->vertex_z_errors)};
    measure_pt(quality, 0, FIRST_MIDDLE_BIN, &figures.pt_resolution_central, &figures.pt_bias_central);
    measure_pt(quality, FIRST_MIDDLE_BIN, FIRST_FORWARD_BIN, &figures.pt_resolution_middle,
               &figures.pt_bias_middle);
    measure_pt(quality, FIRST_FORWARD_BIN, TRACK_ABS_ETA_BINS, &figures.pt_resolution_forward,
               &figures.pt_bias_forward);
    return figures;
}
