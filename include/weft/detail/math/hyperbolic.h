/* expm1 and the hyperbolic functions, which must not lose digits near zero. Included once for each precision.
 */

/* Past this, exp(-x) is lost beside 1. */
#define WEFT_DETAIL_NEGLIGIBLE_EXPONENT WEFT_BY_PRECISION(20.0F, 40.0)

/* exp(x) as 2^n * (1 + excess), where `shifted` is n + WEFT_DETAIL_ROUNDER. `unit` is 1 on the same scale:
 * 2^-n, or for a large n some number too small to matter. */
typedef struct WEFT_MATH(growth) {
    WEFT_PAIR excess;
    WEFT_REAL shifted, unit;
} WEFT_MATH(growth);

/* For x from -WEFT_DETAIL_NEGLIGIBLE_EXPONENT to WEFT_DETAIL_EXP_LIMIT. */
WEFT_FUNCTION WEFT_MATH(growth) WEFT_MATH(growth_of)(WEFT_REAL x) {
    const WEFT_REAL shifted = WEFT_MATH(fused)(x, WEFT_DETAIL_LOG2_E, WEFT_DETAIL_ROUNDER);
    const WEFT_REAL doublings = shifted - WEFT_DETAIL_ROUNDER;
    const WEFT_REAL lead = WEFT_MATH(fused)(doublings, -WEFT_DETAIL_LOG_2_HIGH, x),
                    low = doublings * -WEFT_DETAIL_LOG_2_LOW;
    const WEFT_REAL rest = lead + low;
    const WEFT_REAL bend = WEFT_MATH(fused)(WEFT_MATH(expm1_polynomial)(rest), rest, 0.5F);
    const WEFT_MATH(growth) growth = {WEFT_MATH(exact_sum)(lead, WEFT_MATH(fused)(rest * rest, bend, low)),
                                      shifted, WEFT_MATH(power_of_two)(-WEFT_MATH(at_most)(doublings, 60))};
    return growth;
}

/* (exp(x) + addend) / 2^n, for an addend of -1, 0 or 1. */
WEFT_FUNCTION WEFT_PAIR WEFT_MATH(growth_plus)(WEFT_MATH(growth) growth, WEFT_REAL addend) {
    return WEFT_MATH(pair_sum)(WEFT_MATH(exact_sum_of_any)(1, addend * growth.unit), growth.excess);
}

WEFT_MATH_PUBLIC(expm1)(WEFT_REAL x) {
    const WEFT_REAL raised = -WEFT_MATH(at_most)(-x, WEFT_DETAIL_NEGLIGIBLE_EXPONENT);
    const WEFT_MATH(growth) growth = WEFT_MATH(growth_of)(WEFT_MATH(at_most)(raised, WEFT_DETAIL_EXP_LIMIT));
    const WEFT_PAIR less_one = WEFT_MATH(growth_plus)(growth, -1);
    return WEFT_MATH(choose)(x == 0, x, WEFT_MATH(scale)(less_one.high + less_one.low, growth.shifted));
}

/* 2 sinh(x) = (e - 1) + (e - 1) / e with e = exp(x), in which nothing cancels. */
WEFT_MATH_PUBLIC(sinh)(WEFT_REAL x) {
    const WEFT_MATH(growth) growth =
        WEFT_MATH(growth_of)(WEFT_MATH(at_most)(WEFT_NATIVE(fabs)(x), WEFT_DETAIL_EXP_LIMIT));
    const WEFT_PAIR less_one = WEFT_MATH(growth_plus)(growth, -1);
    WEFT_PAIR whole = WEFT_MATH(exact_sum)(1, growth.excess.high);
    whole.low += growth.excess.low;
    const WEFT_PAIR twice =
        WEFT_MATH(exact_sum)(less_one.high, growth.unit * WEFT_MATH(pair_quotient)(less_one, whole));
    return WEFT_MATH(odd)(WEFT_MATH(scale)(twice.high + (twice.low + less_one.low), growth.shifted - 1), x);
}

WEFT_MATH_PUBLIC(cosh)(WEFT_REAL x) {
    const WEFT_MATH(growth) growth =
        WEFT_MATH(growth_of)(WEFT_MATH(at_most)(WEFT_NATIVE(fabs)(x), WEFT_DETAIL_EXP_LIMIT));
    const WEFT_PAIR whole = WEFT_MATH(exact_sum)(1, growth.excess.high);
    const WEFT_REAL twice =
        whole.high + (growth.unit * growth.unit / whole.high + (whole.low + growth.excess.low));
    return WEFT_MATH(scale)(twice, growth.shifted - 1);
}

/* (e - 1) / (e + 1) with e = exp(2 x). A tiny x is its own tanh, and may be too small for exact pairs. */
WEFT_MATH_PUBLIC(tanh)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_NATIVE(fabs)(x);
    const WEFT_MATH(growth) growth =
        WEFT_MATH(growth_of)(WEFT_MATH(at_most)(2 * magnitude, WEFT_DETAIL_NEGLIGIBLE_EXPONENT));
    const WEFT_REAL ratio =
        WEFT_MATH(pair_quotient)(WEFT_MATH(growth_plus)(growth, -1), WEFT_MATH(growth_plus)(growth, 1));
    return WEFT_MATH(choose)(magnitude < 0x1p-28F, x, WEFT_MATH(odd)(ratio, x));
}

/* log(x + sqrt(x^2 + 1)). That rounds to x for a tiny x, and to log(2 x) for a huge one, whose square might
 * overflow. */
WEFT_MATH_PUBLIC(asinh)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_NATIVE(fabs)(x);
    const WEFT_PAIR square =
        WEFT_MATH(pair_sum)(WEFT_MATH(exact_product)(x, x), WEFT_MATH(pair_of)(1, -0.0F));
    const WEFT_REAL root = WEFT_NATIVE(sqrt)(square.high);
    const WEFT_REAL root_low = (WEFT_MATH(fused)(-root, root, square.high) + square.low) / (root + root);
    const WEFT_PAIR sum = WEFT_MATH(exact_sum)(root, magnitude);
    const bool is_huge = magnitude > 0x1p28F;
    const WEFT_PAIR argument = {WEFT_MATH(choose)(is_huge, magnitude, sum.high),
                                WEFT_MATH(choose)(is_huge, 0, sum.low + root_low)};
    const WEFT_REAL logarithm = WEFT_MATH(log_of_pair)(argument, WEFT_MATH(choose)(is_huge, 1, 0));
    return WEFT_MATH(choose)(magnitude < WEFT_BY_PRECISION(0x1p-12F, 0x1p-27), x,
                             WEFT_MATH(odd)(logarithm, x));
}
