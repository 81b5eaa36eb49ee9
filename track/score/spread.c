#include "spread.h"

#include <math.h>

enum { MIDDLE = TRACK_SPREAD_BINS / 2 };
static const double LINEAR_RANGE = 1e-3, BINS_PER_UNIT = 100, WIDTH_QUANTILE = 0.68;

/* Counted in bins from 0. */
static double place_of(double error) {
    return fmin(fmax(MIDDLE + BINS_PER_UNIT * asinh(error / LINEAR_RANGE), 0), TRACK_SPREAD_BINS - 0.5);
}

static double error_at(double place) {
    return LINEAR_RANGE * sinh((place - MIDDLE) / BINS_PER_UNIT);
}

void track_spread_fill(track_spread *spread, double error) {
    spread->count++;
    spread->bin[(int)place_of(error)]++;
}

void track_spread_add(track_spread *total, const track_spread *part) {
    total->count += part->count;
    for (int bin = 0; bin < TRACK_SPREAD_BINS; bin++)
        total->bin[bin] += part->bin[bin];
}

double track_spread_width(const track_spread *spread) {
    double rank = floor(WIDTH_QUANTILE * (double)spread->count) + 0.5;
    for (int step = 0; step < MIDDLE; step++) {
        const double count = (double)spread->bin[MIDDLE + step] + spread->bin[MIDDLE - 1 - step];
        if (rank < count)
            return error_at(MIDDLE + step + rank / count);
        rank -= count;
    }
    return NAN;
}

double track_spread_median(const track_spread *spread) {
    double rank = 0.5 * (double)spread->count;
    for (int bin = 0; bin < TRACK_SPREAD_BINS; bin++) {
        if (spread->bin[bin] && rank <= spread->bin[bin])
            return error_at(bin + rank / spread->bin[bin]);
        rank -= spread->bin[bin];
    }
    return NAN;
}
