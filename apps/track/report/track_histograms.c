/* The histograms of a run that ends at tracks and vertices. */
#include "histogram.h"

#include <math.h>

static track_histogram against_pt(const char *name, const char *title, const char *x_title) {
    track_histogram histogram = {.name = name, .title = title, .x_title = x_title, .is_logarithmic = true};
    track_histogram_set_edges(&histogram, track_momentum_edges, TRACK_MOMENTUM_BINS);
    return histogram;
}

static track_histogram against_eta(const char *name, const char *title, const char *x_title) {
    track_histogram histogram = {.name = name, .title = title, .x_title = x_title};
    track_histogram_set_range(&histogram, -TRACK_MAX_BINNED_ETA, TRACK_MAX_BINNED_ETA, TRACK_ETA_BINS);
    return histogram;
}

static void list_efficiency(track_histogram histogram, const track_fraction *fractions, const char *quantity,
                            double cut, track_scoring cuts, track_histogram_writer writer) {
    histogram.kind = TRACK_EFFICIENCIES;
    histogram.y_title = "efficiency";
    track_histogram_set_fractions(&histogram, fractions);
    track_histogram_set_caption(
        &histogram, "Primary particles with %s %g that start within %g mm of the beam and cross %d layers.",
        quantity, cut, cuts.score_max_vertex_radius, cuts.score_min_layers);
    writer.write(writer.context, &histogram);
}

static void list_rate(track_histogram histogram, const track_fraction *fractions, const char *caption,
                      track_histogram_writer writer) {
    histogram.kind = TRACK_RATES;
    histogram.y_title = "share of the tracks";
    track_histogram_set_fractions(&histogram, fractions);
    track_histogram_set_caption(&histogram, "%s", caption);
    writer.write(writer.context, &histogram);
}

void track_list_track_scores(const track_summary *summary, const track_settings *settings,
                             track_histogram_writer writer) {
    static const char fake[] = "A track is fake if no particle made more than half of its hits.",
                      duplicate[] = "A duplicate is a particle's second or further track.";
    const track_quality *quality = &summary->quality;
    const track_scoring cuts = track_scoring_for_tracks(settings);
    if (!quality->events)
        return;
    list_efficiency(against_pt("efficiency_by_pt", "Efficiency against pT", "true pT (GeV)"),
                    quality->efficiency.by_pt, "|eta| <", cuts.score_max_eta, cuts, writer);
    list_efficiency(against_eta("efficiency_by_eta", "Efficiency against eta", "true eta"),
                    quality->efficiency.by_eta, "pT / GeV >", cuts.score_min_pt, cuts, writer);
    list_rate(against_pt("fake_rate_by_pt", "Fakes against pT", "fitted pT (GeV)"), quality->fakes.by_pt,
              fake, writer);
    list_rate(against_eta("fake_rate_by_eta", "Fakes against eta", "fitted eta"), quality->fakes.by_eta, fake,
              writer);
    list_rate(against_pt("duplicate_rate_by_pt", "Duplicates against pT", "fitted pT (GeV)"),
              quality->duplicates.by_pt, duplicate, writer);
    list_rate(against_eta("duplicate_rate_by_eta", "Duplicates against eta", "fitted eta"),
              quality->duplicates.by_eta, duplicate, writer);
}

static void list_resolution(const track_quality *quality, track_scoring cuts, track_histogram_writer writer) {
    track_histogram histogram = {.name = "pt_resolution_by_eta",
                                 .title = "pT resolution against eta",
                                 .x_title = "true |eta|",
                                 .y_title = "resolution",
                                 .kind = TRACK_RESOLUTIONS};
    track_histogram_set_range(&histogram, 0, TRACK_MAX_BINNED_ETA, TRACK_ABS_ETA_BINS);
    for (int bin = 0; bin < TRACK_ABS_ETA_BINS; bin++) {
        const track_spread *errors = &quality->pt_errors[bin];
        histogram.entries[bin] = errors->count;
        histogram.widths[bin] =
            errors->count < TRACK_LEAST_ENTRIES_FOR_WIDTH ? NAN : track_spread_width(errors);
    }
    track_histogram_set_caption(
        &histogram,
        "68%% of the relative errors are smaller, for particles from the beam with pT > "
        "%g GeV, in bins with at least %d of them.",
        cuts.score_min_pt, TRACK_LEAST_ENTRIES_FOR_WIDTH);
    writer.write(writer.context, &histogram);
}

void track_list_fit_errors(const track_summary *summary, const track_settings *settings,
                           track_histogram_writer writer) {
    static const char *const names[TRACK_PULLS][2] = {{"d0_pull", "Pull of d0"},
                                                      {"z0_pull", "Pull of z0"},
                                                      {"phi_pull", "Pull of phi"},
                                                      {"theta_pull", "Pull of theta"},
                                                      {"qop_pull", "Pull of q/p"}};
    const track_quality *quality = &summary->quality;
    if (!quality->events)
        return;
    list_resolution(quality, track_scoring_for_tracks(settings), writer);
    for (int i = 0; i < TRACK_PULLS; i++) {
        track_histogram histogram = {.name = names[i][0],
                                     .title = names[i][1],
                                     .x_title = "(fitted - true) / fitted error",
                                     .y_title = "tracks",
                                     .is_pull = true};
        track_histogram_set_range(&histogram, -TRACK_MAX_BINNED_PULL, TRACK_MAX_BINNED_PULL, TRACK_PULL_BINS);
        track_histogram_set_counts(&histogram, quality->pull_counts[i]);
        if (quality->pulls[i].count)
            track_histogram_set_caption(&histogram, "The width is %.2f. The end bins include the tails.",
                                        track_spread_width(&quality->pulls[i]));
        writer.write(writer.context, &histogram);
    }
}

static void list_tracks(track_histogram histogram, const uint64_t *counts, track_histogram_writer writer) {
    histogram.y_title = "tracks";
    track_histogram_set_counts(&histogram, counts);
    track_histogram_set_caption(&histogram, "The end bins include the tails.");
    writer.write(writer.context, &histogram);
}

void track_list_track_census(const track_summary *summary, const track_settings *settings,
                             track_histogram_writer writer) {
    const track_census *census = &summary->census;
    if (settings->to != TRACK_TO_TRACKS)
        return;
    list_tracks(against_pt("tracks_by_pt", "Tracks against pT", "fitted pT (GeV)"), census->by_pt, writer);
    list_tracks(against_eta("tracks_by_eta", "Tracks against eta", "fitted eta"), census->by_eta, writer);
    track_histogram hits = {.name = "tracks_by_hits", .title = "Hits on a track", .x_title = "hits"};
    track_histogram_set_range(&hits, 0.5, TRACK_HIT_COUNT_BINS + 0.5, TRACK_HIT_COUNT_BINS);
    list_tracks(hits, census->by_hits, writer);
    track_histogram chi2 = {
        .name = "tracks_by_chi2", .title = "Quality of the fits", .x_title = "chi2 / ndf"};
    track_histogram_set_range(&chi2, 0, TRACK_MAX_BINNED_CHI2, TRACK_CHI2_BINS);
    list_tracks(chi2, census->by_chi2, writer);
}

void track_list_vertex_census(const track_summary *summary, const track_settings *settings,
                              track_histogram_writer writer) {
    if (settings->to != TRACK_TO_TRACKS)
        return;
    track_histogram histogram = {.name = "vertices_by_z",
                                 .title = "Vertices of all events",
                                 .x_title = "z (mm)",
                                 .y_title = "vertices",
                                 .caption = "The end bins include the tails."};
    const double centre = settings->conditions.beam_z, reach = track_binned_beam_reach(settings);
    track_histogram_set_range(&histogram, centre - reach, centre + reach, TRACK_BEAM_BINS);
    track_histogram_set_counts(&histogram, summary->census.vertices_by_z);
    writer.write(writer.context, &histogram);
}
