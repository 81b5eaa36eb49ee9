#include "census.h"

#include <math.h>

double track_binned_beam_reach(const track_settings *settings) {
    return 4 * settings->conditions.beam_length;
}

static int bin_of_pt(double pt) {
    int bin = 0;
    while (bin + 1 < TRACK_MOMENTUM_BINS && pt > track_momentum_edges[bin + 1])
        bin++;
    return bin;
}

void track_census_take(track_census *census, const track_settings *settings,
                       const weft_track_result *result) {
    const weft_track_tracks_const_view tracks =
        weft_track_tracks_const_view_of(weft_track_result_table(result, "tracks"));
    for (uint64_t row = 0; row < weft_rows(tracks); row++) {
        const double theta = weft_at(tracks, theta, row), eta = -log(tan(0.5 * theta));
        const double chi2 = (double)weft_at(tracks, chi2, row) / weft_at(tracks, ndf, row);
        census->by_pt[bin_of_pt(sin(theta) / fabsf(weft_at(tracks, qop, row)))]++;
        census->by_eta[track_bin_of(eta, -TRACK_MAX_BINNED_ETA, TRACK_MAX_BINNED_ETA, TRACK_ETA_BINS)]++;
        census->by_hits[track_bin_of(weft_at(tracks, n_hits, row), 0.5, TRACK_HIT_COUNT_BINS + 0.5,
                                     TRACK_HIT_COUNT_BINS)]++;
        census->by_chi2[track_bin_of(chi2, 0, TRACK_MAX_BINNED_CHI2, TRACK_CHI2_BINS)]++;
    }
    const weft_track_vertices_const_view vertices =
        weft_track_vertices_const_view_of(weft_track_result_table(result, "vertices"));
    const double reach = track_binned_beam_reach(settings);
    for (uint64_t row = 0; row < weft_rows(vertices); row++)
        census->vertices_by_z[track_bin_of(weft_at(vertices, z, row) - settings->conditions.beam_z, -reach,
                                           reach, TRACK_BEAM_BINS)]++;
}

void track_census_add(track_census *total, const track_census *part) {
    track_counts_add(total->by_pt, part->by_pt, TRACK_MOMENTUM_BINS);
    track_counts_add(total->by_eta, part->by_eta, TRACK_ETA_BINS);
    track_counts_add(total->by_hits, part->by_hits, TRACK_HIT_COUNT_BINS);
    track_counts_add(total->by_chi2, part->by_chi2, TRACK_CHI2_BINS);
    track_counts_add(total->vertices_by_z, part->vertices_by_z, TRACK_BEAM_BINS);
}
