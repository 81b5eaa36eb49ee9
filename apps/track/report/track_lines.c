#include "track_lines.h"

#include <inttypes.h>
#include <math.h>

enum { LINE_BYTES = 384, PART_BYTES = 64 };

typedef struct phrase {
    char text[PART_BYTES];
} phrase;

/* A figure of nothing is NaN. */
static phrase figure(double value, int decimals, const char *unit) {
    phrase written = {"none"};
    if (!isnan(value))
        snprintf(written.text, sizeof written.text, "%.*f%s", decimals, value, unit);
    return written;
}

static phrase percent(double fraction) {
    return figure(100 * fraction, 2, "%");
}

static const char *describe_rate(char *text, track_fraction rate, const char *noun) {
    if (rate.counted)
        snprintf(text, LINE_BYTES, "%s (%" PRIu64 "/%" PRIu64 " %s)",
                 percent((double)rate.found / (double)rate.counted).text, rate.found, rate.counted, noun);
    else
        snprintf(text, LINE_BYTES, "undefined (no %s)", noun);
    return text;
}

static const char *describe_by_eta(char *text, double central, double middle, double forward) {
    snprintf(text, LINE_BYTES, "%s for |eta| < 1, %s up to 2.5, %s up to 4", percent(central).text,
             percent(middle).text, percent(forward).text);
    return text;
}

void track_quality_describe(const track_quality *quality, const track_settings *settings, FILE *stream,
                            track_line_writer *write_line) {
    const weft_track_scores_row figures = track_quality_figures(quality);
    char text[LINE_BYTES], counted[PART_BYTES];
    snprintf(counted, sizeof counted, "prompt particles above %g GeV",
             track_scoring_for_tracks(settings).score_min_pt);
    write_line(stream, "TrackML score",
               isnan(figures.score) ? "undefined (no hit has a weight)" : figure(figures.score, 4, "").text);
    write_line(stream, "efficiency", describe_rate(text, quality->efficiency.all, counted));
    write_line(stream, "at any pT", describe_rate(text, quality->efficiency_of_all, "primary particles"));
    write_line(stream, "fake rate", describe_rate(text, quality->fakes.all, "tracks"));
    write_line(stream, "duplicate rate", describe_rate(text, quality->duplicates.all, "tracks"));
    write_line(stream, "pT resolution",
               describe_by_eta(text, figures.pt_resolution_central, figures.pt_resolution_middle,
                               figures.pt_resolution_forward));
    write_line(
        stream, "pT bias",
        describe_by_eta(text, figures.pt_bias_central, figures.pt_bias_middle, figures.pt_bias_forward));
    snprintf(text, sizeof text, "d0 %s, z0 %s, phi %s, theta %s, q/p %s", figure(figures.d0_pull, 2, "").text,
             figure(figures.z0_pull, 2, "").text, figure(figures.phi_pull, 2, "").text,
             figure(figures.theta_pull, 2, "").text, figure(figures.qop_pull, 2, "").text);
    write_line(stream, "pulls", text);
    write_line(stream, "vertices found", describe_rate(text, quality->vertex_efficiency, "collisions"));
    write_line(stream, "fake vertices", describe_rate(text, quality->vertex_fakes, "vertices"));
    write_line(stream, "vertex z error", figure(figures.vertex_z_resolution, 3, " mm").text);
}
