/* The histograms of a run that ends at the seeds. */
#include "histogram.h"

#include <math.h>

enum { MERGED_BINS = TRACK_RESIDUAL_BINS / TRACK_MAX_BINS };
static const double ONE_SIGMA_TAIL = 0.158655;

static void list_efficiencies(const track_score *score, track_scoring cuts, track_histogram_writer writer) {
    track_histogram histogram = {.name = "efficiency_by_pt",
                                 .title = "Efficiency against pT",
                                 .x_title = "true pT (GeV)",
                                 .y_title = "efficiency",
                                 .kind = TRACK_EFFICIENCIES,
                                 .is_logarithmic = true};
    track_histogram_set_edges(&histogram, track_pt_edges, TRACK_PT_BINS);
    track_histogram_set_fractions(&histogram, score->by_pt);
    track_histogram_set_caption(&histogram, "Particles from the beam with |eta| < %g that cross %d layers.",
                                cuts.score_max_eta, cuts.score_min_layers);
    writer.write(writer.context, &histogram);

    histogram = (track_histogram){.name = "efficiency_by_eta",
                                  .title = "Efficiency against eta",
                                  .x_title = "true eta",
                                  .y_title = "efficiency",
                                  .kind = TRACK_EFFICIENCIES};
    track_histogram_set_range(&histogram, -TRACK_MAX_BINNED_ETA, TRACK_MAX_BINNED_ETA, TRACK_ETA_BINS);
    track_histogram_set_fractions(&histogram, score->by_eta);
    track_histogram_set_caption(&histogram, "Particles from the beam with pT > %g GeV that cross %d layers.",
                                cuts.score_min_pt, cuts.score_min_layers);
    writer.write(writer.context, &histogram);
}

static uint64_t count_seeds(const uint64_t *bins, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += bins[i];
    return sum;
}

static double residual_quantile(const uint64_t *bins, double share) {
    double left = share * (double)count_seeds(bins, TRACK_RESIDUAL_BINS);
    int bin = 0;
    for (; bin < TRACK_RESIDUAL_BINS - 1 && left > (double)bins[bin]; bin++)
        left -= (double)bins[bin];
    return TRACK_MAX_RESIDUAL * (2 * (bin + left / (double)bins[bin]) / TRACK_RESIDUAL_BINS - 1);
}

static void list_resolution(const track_score *score, track_histogram_writer writer) {
    track_histogram histogram = {.name = "pt_resolution_by_pt",
                                 .title = "pT resolution",
                                 .x_title = "true pT (GeV)",
                                 .y_title = "resolution",
                                 .kind = TRACK_RESOLUTIONS,
                                 .is_logarithmic = true};
    track_histogram_set_edges(&histogram, track_pt_edges, TRACK_PT_BINS);
    for (int bin = 0; bin < TRACK_PT_BINS; bin++) {
        const uint64_t *residuals = score->residuals[bin];
        histogram.entries[bin] = count_seeds(residuals, TRACK_RESIDUAL_BINS);
        histogram.widths[bin] = histogram.entries[bin] < TRACK_LEAST_ENTRIES_FOR_WIDTH
                                    ? NAN
                                    : 0.5 * (residual_quantile(residuals, 1 - ONE_SIGMA_TAIL) -
                                             residual_quantile(residuals, ONE_SIGMA_TAIL));
    }
    track_histogram_set_caption(
        &histogram,
        "Half the width of the central 68%% of the relative error, in bins with at least %d true seeds.",
        TRACK_LEAST_ENTRIES_FOR_WIDTH);
    writer.write(writer.context, &histogram);
}

static void list_residuals(const track_score *score, track_histogram_writer writer) {
    track_histogram histogram = {
        .name = "pt_error",
        .title = "Relative error of pT",
        .x_title = "(seed pT - true pT) / true pT",
        .y_title = "true seeds",
        .caption = "True seeds of the particles in the first plot. The end bins include the tails."};
    track_histogram_set_range(&histogram, -TRACK_MAX_RESIDUAL, TRACK_MAX_RESIDUAL, TRACK_MAX_BINS);
    for (int bin = 0; bin < TRACK_MAX_BINS; bin++)
        for (int pt_bin = 0; pt_bin < TRACK_PT_BINS; pt_bin++)
            histogram.entries[bin] += count_seeds(&score->residuals[pt_bin][bin * MERGED_BINS], MERGED_BINS);
    writer.write(writer.context, &histogram);
}

void track_list_seed_scores(const track_summary *summary, const track_settings *settings,
                            track_histogram_writer writer) {
    if (!summary->score.events)
        return;
    list_efficiencies(&summary->score, track_scoring_for_seeds(settings), writer);
    list_resolution(&summary->score, writer);
    list_residuals(&summary->score, writer);
}
