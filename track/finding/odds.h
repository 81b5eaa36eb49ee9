/**
 * The evidence that hits come from a particle. All of it is in log-odds: the logarithm of the density with
 * which a particle would put a hit there, less that of the density of free hits, which is what chance would
 * do.
 */
#ifndef TRACK_FINDING_ODDS_H
#define TRACK_FINDING_ODDS_H

#include "../propagation/measurement.h"
#include "../propagation/series.h"

#define LOG_TWO_PI 1.838F

/** A cluster whose length fits the track, one that does not, and one that cannot tell. */
#define FITTING_LENGTH_ODDS 1.0F
#define UNFITTING_LENGTH_ODDS (-5.0F)
#define UNKNOWN_LENGTH_ODDS 0.5F

/** The factor on chi2 + freedom that costs as much as an unfitting length, with 6 degrees of freedom. */
#define UNFITTING_LENGTH_FACTOR 4.5F

/** Further hits in a layer confirm a track a little less than its first one there, since they lie so close.
 */
#define OVERLAP_WEIGHT 0.8F

/** What a candidate loses, beyond the hit's gain, for a hit that a better track has taken. */
#define LOST_HIT_COST 2.0F

/**
 * The natural logarithm to within 0.005, in a third of the instructions of weft_log: the float's exponent,
 * and a parabola in its mantissa. A NaN, whose bits differ between devices, counts as a tiny number.
 */
WEFT_FUNCTION float rough_log(float x) {
    const uint32_t bits = weft_float_bits(larger(x, 1e-30F));
    const float exponent = (float)((int32_t)(bits >> 23) - 127);
    const float mantissa = weft_float_from_bits((bits & 0x7FFFFFU) | 0x3F800000U);
    return 0.693147F *
           (exponent + weft_fma(weft_fma(-0.34484843F, mantissa, 2.02466578F), mantissa, -1.67487759F));
}

/** The log of a two-dimensional density at its peak, from the determinant of its covariance. */
WEFT_FUNCTION float log_peak_density(float determinant) {
    return -LOG_TWO_PI - 0.5F * rough_log(determinant);
}

/**
 * How far the log of Student's density lies below its peak at this chi2. Scattering has long tails, and a
 * Gaussian would cut a true track at every hard kink.
 */
WEFT_FUNCTION float student_cost(float chi2, float freedom) {
    return (0.5F * freedom + 1) * rough_log(1 + chi2 * (1 / freedom));
}

WEFT_FUNCTION bool length_fits(float min_slope, float max_slope, float slope) {
    const float size = weft_abs(slope);
    return (size >= min_slope) & (size <= max_slope);
}

WEFT_FUNCTION float length_odds(float min_slope, float max_slope, float slope) {
    const float known =
        length_fits(min_slope, max_slope, slope) ? FITTING_LENGTH_ODDS : UNFITTING_LENGTH_ODDS;
    return max_slope >= TRACK_ANY_SLOPE ? UNKNOWN_LENGTH_ODDS : known;
}

#endif
