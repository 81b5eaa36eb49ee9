#include "sections.h"

#include "plot.h"

#include <inttypes.h>
#include <math.h>

enum { WIDTH = 500, HEIGHT = 260, TIP_BYTES = 128, LEAST_SEEDS_FOR_WIDTH = 10, MERGED_BINS = 5 };

static const double ONE_SIGMA_TAIL = 0.158655, PERCENT_LIMIT = 100 * TRACK_MAX_RESIDUAL;

static track_plot plot_against_pt(FILE *stream, const char *title, const char *y_title, double highest) {
    return (track_plot){stream,
                        title,
                        WIDTH,
                        HEIGHT,
                        {"true pT (GeV)", track_pt_edges[0], track_pt_edges[TRACK_PT_BINS], true},
                        {y_title, 0, highest, false}};
}

/* Wilson's interval, which stays between 0 and 1 and is not empty at either. */
static void draw_fraction(const track_plot *plot, const double bin[2], track_fraction fraction) {
    if (!fraction.counted)
        return;
    double count = (double)fraction.counted, share = (double)fraction.found / count;
    double centre = (count * share + 0.5) / (count + 1),
           half = sqrt(count * share * (1 - share) + 0.25) / (count + 1);
    char tip[TIP_BYTES];
    snprintf(tip, sizeof tip, "%g to %g: %" PRIu64 " of %" PRIu64, bin[0], bin[1], fraction.found,
             fraction.counted);
    track_plot_marker(plot, bin, 100 * share, (const double[]){100 * (centre - half), 100 * (centre + half)},
                      tip);
}

static void draw_efficiencies(FILE *stream, const track_score *score) {
    track_plot plot = plot_against_pt(stream, "Efficiency against pT", "efficiency (%)", 105);
    track_plot_begin(&plot);
    for (int i = 0; i < TRACK_PT_BINS; i++)
        draw_fraction(&plot, &track_pt_edges[i], score->by_pt[i]);
    track_plot_end(
        &plot,
        "Particles from the beam with |eta| &lt; 2.5 that cross three pixel layers. Bars are 68% intervals.");
    plot.title = "Efficiency against eta";
    plot.x = (track_axis){"true eta", -TRACK_MAX_BINNED_ETA, TRACK_MAX_BINNED_ETA, false};
    track_plot_begin(&plot);
    const double step = 2 * TRACK_MAX_BINNED_ETA / TRACK_ETA_BINS;
    for (int i = 0; i < TRACK_ETA_BINS; i++)
        draw_fraction(&plot, (const double[]){plot.x.low + i * step, plot.x.low + (i + 1) * step},
                      score->by_eta[i]);
    track_plot_end(&plot, "Particles from the beam with pT &gt; 1 GeV that cross three pixel layers.");
}

static double count_seeds(const uint64_t *bins, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += bins[i];
    return (double)sum;
}

/* In per cent. */
static double residual_quantile(const uint64_t *bins, double share) {
    double left = share * count_seeds(bins, TRACK_RESIDUAL_BINS);
    int bin = 0;
    for (; bin < TRACK_RESIDUAL_BINS - 1 && left > (double)bins[bin]; bin++)
        left -= (double)bins[bin];
    return PERCENT_LIMIT * (2 * (bin + left / (double)bins[bin]) / TRACK_RESIDUAL_BINS - 1);
}

static void draw_resolution(FILE *stream, const track_score *score) {
    double widths[TRACK_PT_BINS] = {0}, highest = 1;
    for (int i = 0; i < TRACK_PT_BINS; i++) {
        const uint64_t *bins = score->residuals[i];
        if (count_seeds(bins, TRACK_RESIDUAL_BINS) >= LEAST_SEEDS_FOR_WIDTH)
            widths[i] =
                (residual_quantile(bins, 1 - ONE_SIGMA_TAIL) - residual_quantile(bins, ONE_SIGMA_TAIL)) / 2;
        highest = fmax(highest, 1.3 * widths[i]);
    }
    const track_plot plot = plot_against_pt(stream, "pT resolution", "resolution (%)", highest);
    track_plot_begin(&plot);
    for (int i = 0; i < TRACK_PT_BINS; i++) {
        char tip[TIP_BYTES];
        snprintf(tip, sizeof tip, "%.2f%% from %.0f seeds", widths[i],
                 count_seeds(score->residuals[i], TRACK_RESIDUAL_BINS));
        if (widths[i] > 0)
            track_plot_marker(&plot, &track_pt_edges[i], widths[i], (const double[]){widths[i], widths[i]},
                              tip);
    }
    track_plot_end(
        &plot,
        "Half the width of the central 68% of the relative error, in bins with at least ten true seeds.");
}

static void draw_residuals(FILE *stream, const track_score *score) {
    enum { BINS = TRACK_RESIDUAL_BINS / MERGED_BINS };
    double counts[BINS] = {0}, total = 0, highest = 0;
    for (int i = 0; i < BINS; i++) {
        for (int pt_bin = 0; pt_bin < TRACK_PT_BINS; pt_bin++)
            counts[i] += count_seeds(&score->residuals[pt_bin][i * MERGED_BINS], MERGED_BINS);
        total += counts[i];
        highest = fmax(highest, counts[i]);
    }
    double scale = 100 / fmax(total, 1), step = 2 * PERCENT_LIMIT / BINS;
    const track_plot plot = {stream,
                             "Relative error of pT",
                             WIDTH,
                             HEIGHT,
                             {"(seed pT - true pT) / true pT (%)", -PERCENT_LIMIT, PERCENT_LIMIT, false},
                             {"share of true seeds (%)", 0, 1.1 * scale * fmax(highest, 1), false}};
    track_plot_begin(&plot);
    fputs("<path class=\"histogram\" d=\"", stream);
    track_plot_step(&plot, 'M', plot.x.low, 0);
    for (int i = 0; i < BINS; i++) {
        track_plot_step(&plot, 'L', plot.x.low + i * step, scale * counts[i]);
        track_plot_step(&plot, 'L', plot.x.low + (i + 1) * step, scale * counts[i]);
    }
    track_plot_step(&plot, 'L', plot.x.high, 0);
    fputs("\"/>\n", stream);
    track_plot_end(&plot, "True seeds of the particles in the first plot. The end bins include the tails.");
}

void track_report_quality(FILE *stream, const track_score *score) {
    fputs("<section><h2>Efficiency and resolution</h2>\n", stream);
    if (score->events) {
        fputs("<div class=\"figures\">\n", stream);
        draw_efficiencies(stream, score);
        draw_resolution(stream, score);
        draw_residuals(stream, score);
        fputs("</div>", stream);
    } else {
        fputs("<p>These need truth and particles files, and no reconstructed event had both.</p>", stream);
    }
    fputs("</section>\n", stream);
}
