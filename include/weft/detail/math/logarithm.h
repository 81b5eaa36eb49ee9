/* log, log1p, log2 and log10. Included once for each precision. */

/* The high part is short, so that its product with any exponent is exact. */
#define WEFT_DETAIL_LOG_2_HIGH WEFT_BY_PRECISION(0.693145752F, 0.6931471805598903)
#define WEFT_DETAIL_LOG_2_LOW WEFT_BY_PRECISION(1.42860677e-06F, 5.497923018708371e-14)
#define WEFT_DETAIL_LOG2_E WEFT_BY_PRECISION(1.44269502F, 1.4426950408889634)

/* Gives `ordinary` if x is positive and finite, and otherwise the logarithm of x. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(settle_log)(WEFT_REAL x, WEFT_REAL ordinary) {
    const WEFT_REAL of_negative = WEFT_MATH(choose)(x == 0, -WEFT_DETAIL_INFINITE, WEFT_DETAIL_NOT_A_NUMBER);
    return WEFT_MATH(choose)(x > 0, WEFT_MATH(choose)(x < WEFT_DETAIL_INFINITE, ordinary, x), of_negative);
}

/* 2 atanh(q) with q = (m - 1) / (m + 1), whose first two terms are carried in pairs. */
WEFT_FUNCTION WEFT_PAIR WEFT_MATH(log_near_one)(WEFT_REAL significand) {
    const WEFT_REAL two_thirds = WEFT_BY_PRECISION(0.666666687F, 0.6666666666666666),
                    two_thirds_low = WEFT_BY_PRECISION(-1.9868215e-08F, 3.700743415417188e-17);
    const WEFT_REAL step = significand - 1, divisor = significand + 1, inverse = 1 / divisor;
    const WEFT_REAL q = step * inverse;
    const WEFT_REAL q_low =
        WEFT_MATH(fused)(-q, significand - (divisor - 1), WEFT_MATH(fused)(-q, divisor, step)) * inverse;
    const WEFT_PAIR square = WEFT_MATH(exact_product)(q, q), cube = WEFT_MATH(exact_product)(square.high, q);
    const WEFT_PAIR second = WEFT_MATH(exact_product)(cube.high, two_thirds);
    const WEFT_PAIR lead = WEFT_MATH(exact_sum)(q + q, second.high);
    const WEFT_REAL tail =
        WEFT_MATH(fused)(WEFT_MATH(atanh_polynomial)(square.high), square.high, two_thirds_low);
    /* The slope of atanh at q, less 1. */
    const WEFT_REAL slope =
        WEFT_BY_PRECISION(square.high, WEFT_MATH(fused)(square.high, square.high, square.high));
    WEFT_REAL low =
        WEFT_MATH(fused)(WEFT_MATH(fused)(square.low, q, cube.low), two_thirds, second.low + lead.low);
    low = WEFT_MATH(fused)(WEFT_MATH(fused)(q_low, slope, q_low), 2, low);
    return WEFT_MATH(pair_of)(lead.high, WEFT_MATH(fused)(tail, cube.high, low));
}

/* log(x * 2^doublings) to some 10 bits more than the precision, for a positive and finite x. pow needs them,
 * as it multiplies the error by up to 104 for float, and 745 for double. */
WEFT_FUNCTION WEFT_PAIR WEFT_MATH(precise_log)(WEFT_REAL x, WEFT_REAL doublings) {
    const WEFT_MATH(split) split = WEFT_MATH(split_at)(x, 0.707106769F);
    const WEFT_REAL exponent = split.exponent + doublings;
    const WEFT_PAIR near_one = WEFT_MATH(log_near_one)(split.significand);
    const WEFT_PAIR lead = WEFT_MATH(exact_sum)(exponent * WEFT_DETAIL_LOG_2_HIGH, near_one.high);
    return WEFT_MATH(exact_sum)(lead.high,
                                WEFT_MATH(fused)(exponent, WEFT_DETAIL_LOG_2_LOW, lead.low + near_one.low));
}

/* log((x.high + x.low) * 2^doublings) */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(log_of_pair)(WEFT_PAIR x, WEFT_REAL doublings) {
    const WEFT_PAIR lead = WEFT_MATH(precise_log)(x.high, doublings);
    const WEFT_REAL ratio = x.low / x.high;
    return WEFT_MATH(settle_log)(x.high,
                                 lead.high + (WEFT_MATH(fused)(-0.5F * ratio, ratio, lead.low) + ratio));
}

#if WEFT_BY_PRECISION(1, 0)
/* For float a polynomial in the significand is short enough, and saves the division. */
WEFT_MATH_PUBLIC(log)(float x) {
    const WEFT_MATH(split) split = WEFT_MATH(split_at)(x, 0.666666687F);
    const float step = split.significand - 1;
    const float of_significand = WEFT_MATH(fused)(WEFT_MATH(log_polynomial)(step) * step, step, step);
    return WEFT_MATH(settle_log)(x, WEFT_MATH(fused)(split.exponent, 0.693147182F, of_significand));
}
#else
WEFT_MATH_PUBLIC(log)(double x) {
    return WEFT_MATH(settle_log)(x, WEFT_MATH(precise_log)(x, -0.0).high);
}
#endif

WEFT_MATH_PUBLIC(log1p)(WEFT_REAL x) {
    return WEFT_MATH(choose)(x == 0, x, WEFT_MATH(log_of_pair)(WEFT_MATH(exact_sum_of_any)(1, x), -0.0F));
}

/* The extra bits make the logarithm of a whole power of the base exact. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(log_times)(WEFT_REAL x, WEFT_REAL factor_high, WEFT_REAL factor_low) {
    return WEFT_MATH(settle_log)(x, WEFT_MATH(pair_product)(WEFT_MATH(precise_log)(x, -0.0F),
                                                            WEFT_MATH(pair_of)(factor_high, factor_low)));
}

WEFT_MATH_PUBLIC(log2)(WEFT_REAL x) {
    return WEFT_MATH(log_times)(x, WEFT_DETAIL_LOG2_E,
                                WEFT_BY_PRECISION(1.92596303e-08F, 2.0355273740931033e-17));
}

WEFT_MATH_PUBLIC(log10)(WEFT_REAL x) {
    return WEFT_MATH(log_times)(x, WEFT_BY_PRECISION(0.434294492F, 0.4342944819032518),
                                WEFT_BY_PRECISION(-1.010305e-08F, 1.098319650216765e-17));
}
