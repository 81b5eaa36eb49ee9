/** The histograms of a run. The page draws them and `run --json` lists them, so the two always agree. */
#ifndef TRACK_HISTOGRAM_H
#define TRACK_HISTOGRAM_H

#include "summary.h"

enum { TRACK_MAX_BINS = 100, TRACK_CAPTION_BYTES = 320 };

typedef enum track_histogram_kind {
    TRACK_COUNTS,
    TRACK_EFFICIENCIES, /* shares of each bin's entries that should be near 1 */
    TRACK_RATES,        /* shares that should be near 0 */
    TRACK_RESOLUTIONS   /* relative widths */
} track_histogram_kind;

/** All texts are plain, not HTML. */
typedef struct track_histogram {
    const char *name; /* its key in JSON */
    const char *title, *x_title, *y_title;
    char caption[TRACK_CAPTION_BYTES];
    track_histogram_kind kind;
    bool is_logarithmic; /* in x */
    bool is_pull;        /* counts that should follow a Gaussian of width 1 */
    int bins;
    double edges[TRACK_MAX_BINS + 1];
    uint64_t entries[TRACK_MAX_BINS];
    uint64_t passed[TRACK_MAX_BINS]; /* of efficiencies and rates */
    double widths[TRACK_MAX_BINS];   /* of resolutions; NaN in a bin with too few entries */
} track_histogram;

/** A width is not given for fewer entries. */
enum { TRACK_LEAST_ENTRIES_FOR_WIDTH = 10 };

void track_histogram_set_edges(track_histogram *histogram, const double *edges, int bins);
void track_histogram_set_range(track_histogram *histogram, double low, double high, int bins);
/** These take an element for each bin. */
void track_histogram_set_counts(track_histogram *histogram, const uint64_t *counts);
void track_histogram_set_fractions(track_histogram *histogram, const track_fraction *fractions);
__attribute__((format(printf, 2, 3))) void track_histogram_set_caption(track_histogram *histogram,
                                                                       const char *format, ...);

/** Is given the histograms of a group, one by one. */
typedef struct track_histogram_writer {
    void (*write)(void *context, const track_histogram *histogram);
    void *context;
} track_histogram_writer;

typedef void track_histogram_group(const track_summary *summary, const track_settings *settings,
                                   track_histogram_writer writer);

/** These need truth, and are empty without it. */
track_histogram_group track_list_seed_scores, track_list_track_scores, track_list_fit_errors;
/** These need none, and are empty for seeds. */
track_histogram_group track_list_track_census, track_list_vertex_census;

#endif
