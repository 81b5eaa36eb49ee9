/** The distribution of an error, as counts that add up over events and give its quantiles. */
#ifndef TRACK_SCORE_SPREAD_H
#define TRACK_SCORE_SPREAD_H

#include <stdint.h>

enum { TRACK_SPREAD_BINS = 2048 };

/** The bins are even in asinh(error / 0.001), and so 1% wide from 0.002 to 14. The last ones take the tails.
 */
typedef struct track_spread {
    uint64_t count;
    uint32_t bin[TRACK_SPREAD_BINS];
} track_spread;

void track_spread_fill(track_spread *spread, double error);
void track_spread_add(track_spread *total, const track_spread *part);

/** The 68th percentile of the absolute error, which for a Gaussian is its sigma. NaN of nothing. */
double track_spread_width(const track_spread *spread);
double track_spread_median(const track_spread *spread);

#endif
