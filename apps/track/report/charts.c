/* Draws the histograms on the page. */
#include "sections.h"

#include "plot.h"

#include <inttypes.h>
#include <math.h>

enum { WIDTH = 480, HEIGHT = 230, TEXT_BYTES = 128, CURVE_POINTS = 100 };

typedef struct interval {
    double value, low, high;
} interval;

/* In per cent. For a share this is Wilson's interval, which stays between 0 and 1 and is not empty at either.
 */
static interval interval_in(const track_histogram *histogram, int bin) {
    const double count = (double)histogram->entries[bin];
    if (histogram->kind == TRACK_RESOLUTIONS) {
        /* That is about the error of the 68th percentile of a Gaussian's absolute values. */
        const double width = 100 * histogram->widths[bin], error = width / sqrt(count);
        return (interval){width, width - error, width + error};
    }
    const double share = count > 0 ? (double)histogram->passed[bin] / count : NAN;
    const double centre = (count * share + 0.5) / (count + 1),
                 half = sqrt(count * share * (1 - share) + 0.25) / (count + 1);
    return (interval){100 * share, 100 * (centre - half), 100 * (centre + half)};
}

/* The axis suits the values. A bar of a bin with few entries may reach past it, and is cut off. */
static track_axis axis_for_markers(const track_histogram *histogram, const char *title) {
    double least = 100, most = 0;
    for (int bin = 0; bin < histogram->bins; bin++) {
        least = fmin(least, interval_in(histogram, bin).value);
        most = fmax(most, interval_in(histogram, bin).value);
    }
    if (histogram->kind != TRACK_EFFICIENCIES)
        return (track_axis){title, 0, fmax(1.3 * most, 1), false};
    const double low = fmax(5 * floor(least / 5) - 5, 0);
    return (track_axis){title, low, 100 + 0.05 * (100 - low), false};
}

static void draw_markers(track_plot *plot, const track_histogram *histogram) {
    char title[TEXT_BYTES], tip[TEXT_BYTES];
    snprintf(title, sizeof title, "%s (%%)", histogram->y_title);
    plot->y = axis_for_markers(histogram, title);
    track_plot_begin(plot);
    for (int bin = 0; bin < histogram->bins; bin++) {
        const interval found = interval_in(histogram, bin);
        const double *edges = &histogram->edges[bin];
        if (isnan(found.value))
            continue;
        snprintf(tip, sizeof tip, "%g to %g: %.2f%%, from %" PRIu64, edges[0], edges[1], found.value,
                 histogram->entries[bin]);
        track_plot_marker(plot, edges, found.value,
                          (const double[]){fmax(found.low, plot->y.low), fmin(found.high, plot->y.high)},
                          tip);
    }
    track_plot_end(plot, histogram->caption);
}

static void draw_gaussian(const track_plot *plot, double peak) {
    fputs("<path class=\"curve\" d=\"", plot->stream);
    for (int i = 0; i <= CURVE_POINTS; i++) {
        const double x = plot->x.low + (plot->x.high - plot->x.low) * i / CURVE_POINTS;
        track_plot_step(plot, i ? 'L' : 'M', x, peak * exp(-0.5 * x * x));
    }
    fputs("\"><title>A Gaussian of width 1</title></path>\n", plot->stream);
}

static void draw_counts(track_plot *plot, const track_histogram *histogram) {
    double total = 0, highest = 1;
    for (int bin = 0; bin < histogram->bins; bin++) {
        total += (double)histogram->entries[bin];
        highest = fmax(highest, (double)histogram->entries[bin]);
    }
    const double peak =
        histogram->is_pull ? total * (histogram->edges[1] - histogram->edges[0]) / sqrt(2 * M_PI) : 0;
    /* Shares keep the labels short, however many events there are. */
    const double scale = 100 / fmax(total, 1);
    char title[TEXT_BYTES];
    snprintf(title, sizeof title, "%% of %.0f %s", total, histogram->y_title);
    plot->y = (track_axis){title, 0, 1.1 * scale * fmax(highest, peak), false};
    track_plot_begin(plot);
    fputs("<path class=\"histogram\" d=\"", plot->stream);
    track_plot_step(plot, 'M', plot->x.low, 0);
    for (int bin = 0; bin < histogram->bins; bin++) {
        track_plot_step(plot, 'L', histogram->edges[bin], scale * (double)histogram->entries[bin]);
        track_plot_step(plot, 'L', histogram->edges[bin + 1], scale * (double)histogram->entries[bin]);
    }
    track_plot_step(plot, 'L', plot->x.high, 0);
    fputs("\"/>\n", plot->stream);
    if (histogram->is_pull)
        draw_gaussian(plot, scale * peak);
    track_plot_end(plot, histogram->caption);
}

static void draw_histogram(void *stream, const track_histogram *histogram) {
    track_plot plot = {.stream = stream,
                       .title = histogram->title,
                       .width = WIDTH,
                       .height = HEIGHT,
                       .x = {histogram->x_title, histogram->edges[0], histogram->edges[histogram->bins],
                             histogram->is_logarithmic}};
    if (histogram->kind == TRACK_COUNTS)
        draw_counts(&plot, histogram);
    else
        draw_markers(&plot, histogram);
}

void track_report_histograms(FILE *stream, const track_report *report, track_histogram_group *list) {
    list(report->summary, report->run.settings, (track_histogram_writer){draw_histogram, stream});
}
