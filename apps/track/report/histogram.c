#include "histogram.h"

#include <stdarg.h>
#include <string.h>

void track_histogram_set_edges(track_histogram *histogram, const double *edges, int bins) {
    histogram->bins = bins;
    memcpy(histogram->edges, edges, (size_t)(bins + 1) * sizeof *edges);
}

void track_histogram_set_range(track_histogram *histogram, double low, double high, int bins) {
    histogram->bins = bins;
    for (int edge = 0; edge <= bins; edge++)
        histogram->edges[edge] = (low * (bins - edge) + high * edge) / bins;
}

void track_histogram_set_counts(track_histogram *histogram, const uint64_t *counts) {
    memcpy(histogram->entries, counts, (size_t)histogram->bins * sizeof *counts);
}

void track_histogram_set_fractions(track_histogram *histogram, const track_fraction *fractions) {
    for (int bin = 0; bin < histogram->bins; bin++) {
        histogram->entries[bin] = fractions[bin].counted;
        histogram->passed[bin] = fractions[bin].found;
    }
}

void track_histogram_set_caption(track_histogram *histogram, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(histogram->caption, sizeof histogram->caption, format, arguments);
    va_end(arguments);
}
