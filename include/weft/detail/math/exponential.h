/* exp, log and pow for float. scripts/fit_maths.py fits the polynomials. */
#ifndef WEFT_DETAIL_MATH_EXPONENTIAL_H
#define WEFT_DETAIL_MATH_EXPONENTIAL_H

/* The high part is short, so that its product with any exponent is exact. */
#define WEFT_DETAIL_LOG_2_HIGH 0.693145752F
#define WEFT_DETAIL_LOG_2_LOW 1.42860677e-06F

/* Past this, exp is 0 or infinite. */
#define WEFT_DETAIL_EXP_LIMIT 105.0F

/* exp(high + low), where `low` is tiny or -0. */
WEFT_FUNCTION float weft_math_exp_of_sum(float high, float low) {
    const float limit = weft_math_flip(WEFT_DETAIL_EXP_LIMIT, weft_math_sign_bit(high));
    const float x = weft_math_choose(weft_math_magnitude(high) > WEFT_DETAIL_EXP_LIMIT, limit, high);
    const float shifted = weft_math_fused(x, 1.44269502F, WEFT_DETAIL_ROUNDER);
    const float doublings = shifted - WEFT_DETAIL_ROUNDER;
    const float rest = weft_math_fused(doublings, -WEFT_DETAIL_LOG_2_HIGH, x) +
                       weft_math_fused(doublings, -WEFT_DETAIL_LOG_2_LOW, low);
    float sum = weft_math_fused(0.00138195115F, rest, 0.0083686905F);
    sum = weft_math_fused(sum, rest, 0.041668281F);
    sum = weft_math_fused(sum, rest, 0.166665211F);
    sum = weft_math_fused(sum, rest, 0.49999994F);
    sum = weft_math_fused(sum, rest, 1.0F);
    sum = weft_math_fused(sum, rest, 1.0F);
    /* Two factors reach the subnormal numbers and infinity, which one could not. */
    const uint32_t exponents = weft_float_bits(shifted) + 254, first = exponents >> 1;
    return sum * weft_float_from_bits(first << 23) * weft_float_from_bits((exponents - first) << 23);
}

WEFT_DETAIL_MATH(float, exp, float)(float x) {
    return weft_math_exp_of_sum(x, -0.0F);
}

/* significand * 2^exponent */
typedef struct weft_math_split {
    float significand, exponent;
} weft_math_split;

/* Splits a positive number so that its significand lies between the float with `least_bits` and twice that.
 */
WEFT_FUNCTION weft_math_split weft_math_split_at(float x, uint32_t least_bits) {
    const bool is_subnormal = x < 0x1p-126F;
    const uint32_t bits = weft_float_bits(weft_math_choose(is_subnormal, x * 0x1p23F, x));
    const uint32_t scale = (bits - least_bits) & 0xFF800000U;
    const weft_math_split split = {
        weft_float_from_bits(bits - scale),
        weft_math_fused((float)(int32_t)scale, 0x1p-23F, weft_math_choose(is_subnormal, -23.0F, 0.0F))};
    return split;
}

/* Gives `ordinary` if x is positive and finite, and otherwise the logarithm of x. */
WEFT_FUNCTION float weft_math_settle_log(float x, float ordinary) {
    const float of_negative =
        weft_math_choose(x == 0.0F, -__builtin_huge_valf(), weft_float_from_bits(WEFT_DETAIL_NAN_BITS));
    return weft_math_choose(x > 0.0F, weft_math_choose(x < __builtin_huge_valf(), ordinary, x), of_negative);
}

WEFT_DETAIL_MATH(float, log, float)(float x) {
    const weft_math_split split = weft_math_split_at(x, 0x3F2AAAABU); /* 2 / 3 */
    const float step = split.significand - 1.0F;
    float sum = weft_math_fused(-0.131921172F, step, 0.139617473F);
    sum = weft_math_fused(sum, step, -0.121150173F);
    sum = weft_math_fused(sum, step, 0.140110761F);
    sum = weft_math_fused(sum, step, -0.166854739F);
    sum = weft_math_fused(sum, step, 0.200100332F);
    sum = weft_math_fused(sum, step, -0.249996886F);
    sum = weft_math_fused(sum, step, 0.333332241F);
    sum = weft_math_fused(sum, step, -0.5F);
    const float of_significand = weft_math_fused(sum * step, step, step);
    return weft_math_settle_log(x, weft_math_fused(split.exponent, 0.693147182F, of_significand));
}

/* 2 atanh(q) with q = (m - 1) / (m + 1), whose first two terms are carried in pairs. */
WEFT_FUNCTION weft_math_pair weft_math_log_near_one(float significand) {
    const float step = significand - 1.0F, divisor = significand + 1.0F, inverse = 1.0F / divisor;
    const float q = step * inverse;
    const float q_low =
        weft_math_fused(-q, significand - (divisor - 1.0F), weft_math_fused(-q, divisor, step)) * inverse;
    const weft_math_pair square = weft_math_exact_product(q, q),
                         cube = weft_math_exact_product(square.high, q);
    const weft_math_pair second = weft_math_exact_product(cube.high, 0.666666687F);
    const weft_math_pair lead = weft_math_exact_sum(q + q, second.high);
    float sum = weft_math_fused(0.234201476F, square.high, 0.285470784F);
    sum = weft_math_fused(sum, square.high, 0.400001526F);
    sum = weft_math_fused(sum, square.high, -1.9868215e-08F);
    float low =
        weft_math_fused(weft_math_fused(square.low, q, cube.low), 0.666666687F, second.low + lead.low);
    low = weft_math_fused(weft_math_fused(q_low, square.high, q_low), 2.0F, low);
    const weft_math_pair logarithm = {lead.high, weft_math_fused(sum, cube.high, low)};
    return logarithm;
}

/* To some 34 bits, as pow multiplies its error by up to 104. */
WEFT_FUNCTION weft_math_pair weft_math_precise_log(float x) {
    const weft_math_split split = weft_math_split_at(x, 0x3F3504F3U); /* sqrt(1 / 2) */
    const weft_math_pair near_one = weft_math_log_near_one(split.significand);
    const weft_math_pair lead = weft_math_exact_sum(split.exponent * WEFT_DETAIL_LOG_2_HIGH, near_one.high);
    return weft_math_exact_sum(
        lead.high, weft_math_fused(split.exponent, WEFT_DETAIL_LOG_2_LOW, lead.low + near_one.low));
}

WEFT_FUNCTION float weft_math_power_of_magnitude(float magnitude, float exponent) {
    const weft_math_pair logarithm = weft_math_precise_log(magnitude);
    const weft_math_pair product =
        weft_math_exact_product(weft_math_settle_log(magnitude, logarithm.high), exponent);
    const float low = weft_math_fused(logarithm.low, exponent, product.low);
    const bool is_in_range = weft_math_magnitude(product.high) <= WEFT_DETAIL_EXP_LIMIT;
    const float power = weft_math_exp_of_sum(product.high, weft_math_choose(is_in_range, low, 0.0F));
    return weft_math_choose((int)(magnitude == 1.0F) | (int)(exponent == 0.0F), 1.0F, power);
}

WEFT_DETAIL_MATH(float, pow, float)(float base, float exponent) {
    const float power = weft_math_power_of_magnitude(weft_math_magnitude(base), exponent);
    const float halved = 0.5F * exponent;
    const bool is_whole = WEFT_DETAIL_NATIVE_float(trunc)(exponent) == exponent;
    const float of_whole = weft_math_choose(WEFT_DETAIL_NATIVE_float(trunc)(halved) == halved, power,
                                            weft_math_flip(power, weft_math_sign_bit(base)));
    const bool is_negative_number = weft_float_bits(base) - 0x80000001U < 0x7F7FFFFFU;
    const float of_fraction =
        weft_math_choose(is_negative_number, weft_float_from_bits(WEFT_DETAIL_NAN_BITS), power);
    return weft_math_choose(is_whole, of_whole, of_fraction);
}

#endif
