/* exp, pow and erf. Included once for each precision. */

/* Past this magnitude, exp is 0 or infinite. */
#define WEFT_DETAIL_EXP_LIMIT WEFT_BY_PRECISION(105.0F, 746.0)

/* exp(high + low), where `low` is tiny or -0. It is 2^doublings * exp(rest), with the least rest. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(exp_of_sum)(WEFT_REAL high, WEFT_REAL low) {
    const WEFT_REAL x = WEFT_MATH(choose)(WEFT_NATIVE(fabs)(high) > WEFT_DETAIL_EXP_LIMIT,
                                          WEFT_MATH(odd)(WEFT_DETAIL_EXP_LIMIT, high), high);
    const WEFT_REAL shifted = WEFT_MATH(fused)(x, WEFT_DETAIL_LOG2_E, WEFT_DETAIL_ROUNDER);
    const WEFT_REAL doublings = shifted - WEFT_DETAIL_ROUNDER;
    const WEFT_REAL rest = WEFT_MATH(fused)(doublings, -WEFT_DETAIL_LOG_2_HIGH, x) +
                           WEFT_MATH(fused)(doublings, -WEFT_DETAIL_LOG_2_LOW, low);
    const WEFT_REAL slope = WEFT_MATH(fused)(WEFT_MATH(exp_polynomial)(rest), rest, 1);
    return WEFT_MATH(scale)(WEFT_MATH(fused)(slope, rest, 1), shifted);
}

WEFT_MATH_PUBLIC(exp)(WEFT_REAL x) {
    return WEFT_MATH(exp_of_sum)(x, -0.0F);
}

WEFT_FUNCTION WEFT_REAL WEFT_MATH(power_of_magnitude)(WEFT_REAL magnitude, WEFT_REAL exponent) {
    const WEFT_PAIR logarithm = WEFT_MATH(precise_log)(magnitude, -0.0F);
    const WEFT_PAIR product =
        WEFT_MATH(exact_product)(WEFT_MATH(settle_log)(magnitude, logarithm.high), exponent);
    const WEFT_REAL low = WEFT_MATH(fused)(logarithm.low, exponent, product.low);
    const bool is_in_range = WEFT_NATIVE(fabs)(product.high) <= WEFT_DETAIL_EXP_LIMIT;
    const WEFT_REAL power = WEFT_MATH(exp_of_sum)(product.high, WEFT_MATH(choose)(is_in_range, low, 0));
    return WEFT_MATH(choose)((int)(magnitude == 1) | (int)(exponent == 0), 1, power);
}

WEFT_MATH_PUBLIC(pow)(WEFT_REAL base, WEFT_REAL exponent) {
    const WEFT_REAL power = WEFT_MATH(power_of_magnitude)(WEFT_NATIVE(fabs)(base), exponent);
    const WEFT_REAL halved = 0.5F * exponent;
    const WEFT_REAL of_whole =
        WEFT_MATH(choose)(WEFT_NATIVE(trunc)(halved) == halved, power, WEFT_MATH(odd)(power, base));
    const bool is_negative_number = (int)(base < 0) & (int)(base > -WEFT_DETAIL_INFINITE);
    const WEFT_REAL of_fraction = WEFT_MATH(choose)(is_negative_number, WEFT_DETAIL_NOT_A_NUMBER, power);
    return WEFT_MATH(choose)(WEFT_NATIVE(trunc)(exponent) == exponent, of_whole, of_fraction);
}

/* From 1 on it is 1 - erfc, whose logarithm is nearly a parabola. Past the limit that rounds to 1. */
WEFT_MATH_PUBLIC(erf)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_MATH(at_most)(WEFT_NATIVE(fabs)(x), WEFT_BY_PRECISION(4, 6));
    const WEFT_REAL of_small =
        WEFT_MATH(fused)(WEFT_MATH(erf_polynomial)(magnitude * magnitude), magnitude, magnitude);
    const WEFT_REAL of_large = 1 - WEFT_MATH(exp_of_sum)(WEFT_MATH(erfc_polynomial)(magnitude - 1), -0.0F);
    return WEFT_MATH(odd)(WEFT_MATH(choose)(magnitude < 1, of_small, of_large), x);
}
