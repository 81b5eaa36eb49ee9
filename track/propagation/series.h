/**
 * The functions of a turning angle that a helix needs, as short polynomials in the angle's square.
 *
 * Written as ratios they stay exact for a straight track, and they need no reduction of the argument, because
 * a step never turns by more than TRACK_MAX_TURN.
 */
#ifndef TRACK_PROPAGATION_SERIES_H
#define TRACK_PROPAGATION_SERIES_H

#include "../base/arithmetic.h"

/** Up to this angle, the series for the sine and the cosine are good to 1e-4, and up to 1 rad to a float. */
#define TRACK_MAX_TURN 2.2F

WEFT_FUNCTION float squared(float x) {
    return x * x;
}

/** c0 + c1 x + c2 x^2 + c3 x^3 + c4 x^4 */
WEFT_FUNCTION float quartic(float x, float c0, float c1, float c2, float c3, float c4) {
    return weft_fma(x, weft_fma(x, weft_fma(x, weft_fma(x, c4, c3), c2), c1), c0);
}

/** (a - sin a) / a^3 */
WEFT_FUNCTION float sine_deficit_ratio(float a2) {
    return weft_fma(a2, weft_fma(a2, weft_fma(a2, -1 / 362880.0F, 1 / 5040.0F), -1 / 120.0F), 1 / 6.0F);
}

/** sin(a) / a */
WEFT_FUNCTION float sine_ratio(float a2) {
    return weft_fma(-a2, sine_deficit_ratio(a2), 1.0F);
}

/** (1 - cos a) / a^2 */
WEFT_FUNCTION float versine_ratio(float a2) {
    return quartic(a2, 0.5F, -1 / 24.0F, 1 / 720.0F, -1 / 40320.0F, 1 / 3628800.0F);
}

/** asin(s) / s, to 0.1% for |s| < 0.85. It serves only to aim searches. */
WEFT_FUNCTION float arcsine_ratio(float s2) {
    return quartic(s2, 1, 1 / 6.0F, 0.075F, 0.0385F, 0.065F);
}

/** atan(t) / t for |t| <= 1, from Abramowitz and Stegun's 4.4.49. */
WEFT_FUNCTION float arctangent_ratio(float t2) {
    const float tail =
        quartic(t2, 0.1065626393F, -0.0752896400F, 0.0429096138F, -0.0161657367F, 0.0028662257F);
    return quartic(t2, 1, -0.3333314528F, 0.1999355085F, -0.1420889944F, tail);
}

#endif
