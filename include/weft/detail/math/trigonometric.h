/* sin, cos and their inverses for float. scripts/fit_maths.py fits the polynomials. */
#ifndef WEFT_DETAIL_MATH_TRIGONOMETRIC_H
#define WEFT_DETAIL_MATH_TRIGONOMETRIC_H

#define WEFT_DETAIL_HALF_PI_HIGH 1.57079637F
#define WEFT_DETAIL_HALF_PI_MIDDLE (-4.37113883e-08F)
#define WEFT_DETAIL_HALF_PI_LOW (-1.71512451e-15F)

/* quarters * pi / 2 + rest, of which only the two low bits of `quarters` count. */
typedef struct weft_math_angle {
    uint32_t quarters;
    float rest;
} weft_math_angle;

WEFT_FUNCTION weft_math_angle weft_math_reduce_small(float magnitude) {
    const float shifted = weft_math_fused(magnitude, 0.636619747F, WEFT_DETAIL_ROUNDER);
    const float quarters = shifted - WEFT_DETAIL_ROUNDER;
    float rest = weft_math_fused(quarters, -WEFT_DETAIL_HALF_PI_HIGH, magnitude);
    rest = weft_math_fused(quarters, -WEFT_DETAIL_HALF_PI_MIDDLE, rest);
    const weft_math_angle angle = {weft_float_bits(shifted),
                                   weft_math_fused(quarters, -WEFT_DETAIL_HALF_PI_LOW, rest)};
    return angle;
}

/* The word that holds bit `position` of five in a row. Masks vectorise better than a table. */
WEFT_FUNCTION uint32_t weft_math_word_at(int32_t position, uint32_t first, uint32_t second, uint32_t third,
                                         uint32_t fourth, uint32_t fifth) {
    return first ^ ((uint32_t)((31 - position) >> 31) & (first ^ second)) ^
           ((uint32_t)((63 - position) >> 31) & (second ^ third)) ^
           ((uint32_t)((95 - position) >> 31) & (third ^ fourth)) ^
           ((uint32_t)((127 - position) >> 31) & (fourth ^ fifth));
}

WEFT_FUNCTION uint32_t weft_math_shift_in(uint32_t high, uint32_t low, uint32_t distance) {
    return high << distance | low >> 1 >> (31 - distance);
}

/* magnitude * 2 / pi modulo 4, with 62 bits after the point, from the 96 bits of 2 / pi that bear on it. */
WEFT_FUNCTION uint64_t weft_math_exact_quarters(float magnitude) {
    const uint32_t bits = weft_float_bits(magnitude), significand = (bits & 0x7FFFFFU) | 0x800000U;
    const int32_t position = (int32_t)(bits >> 23) - 120;
    const uint32_t distance = (uint32_t)position & 31;
    const uint32_t first = weft_math_word_at(position, 0, 0xA2F9836EU, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U);
    const uint32_t second =
        weft_math_word_at(position, 0xA2F9836EU, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U);
    const uint32_t third =
        weft_math_word_at(position, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U, 0x3C439041U);
    const uint32_t fourth =
        weft_math_word_at(position, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U, 0x3C439041U, 0xFE5163ABU);
    return ((uint64_t)(significand * weft_math_shift_in(first, second, distance)) << 32) +
           (uint64_t)significand * weft_math_shift_in(second, third, distance) +
           ((uint64_t)significand * weft_math_shift_in(third, fourth, distance) >> 32);
}

/* Payne and Hanek's method. An infinity or a NaN leaves a NaN. */
WEFT_FUNCTION weft_math_angle weft_math_reduce_large(float magnitude) {
    const uint64_t quarters = weft_math_exact_quarters(magnitude);
    const uint32_t high = (uint32_t)(quarters >> 32), low = (uint32_t)quarters;
    const weft_math_pair fraction =
        weft_math_exact_sum((float)((int32_t)(high << 2) >> 8) * 0x1p-24F,
                            (float)(int32_t)((high & 63) << 18 | low >> 14) * 0x1p-48F);
    const float tail = weft_math_fused((float)(int32_t)(low & 0x3FFFU), 0x1p-62F, fraction.low);
    float rest = weft_math_fused(tail, WEFT_DETAIL_HALF_PI_HIGH, magnitude * 0.0F);
    rest = weft_math_fused(fraction.high, WEFT_DETAIL_HALF_PI_MIDDLE, rest);
    const weft_math_angle angle = {(high + 0x20000000U) >> 30,
                                   weft_math_fused(fraction.high, WEFT_DETAIL_HALF_PI_HIGH, rest)};
    return angle;
}

WEFT_FUNCTION weft_math_angle weft_math_reduce(float magnitude) {
    weft_math_angle angle = weft_math_reduce_small(magnitude);
#ifndef WEFT_FAST_MATH
    /* A vector works out both and picks; a GPU's lanes can skip the long way. */
    const bool is_large = magnitude >= 65536.0F;
    if (WEFT_TUNE(true, is_large)) {
        const weft_math_angle large = weft_math_reduce_large(magnitude);
        angle.quarters ^= (angle.quarters ^ large.quarters) & (0U - (uint32_t)is_large);
        angle.rest = weft_math_choose(is_large, large.rest, angle.rest);
    }
#endif
    return angle;
}

WEFT_FUNCTION float weft_math_sine_of(uint32_t quarters, float rest) {
    const float square = rest * rest;
    float odd = weft_math_fused(-0.000195071858F, square, 0.00833210349F);
    odd = weft_math_fused(odd, square, -0.166666538F);
    float even = weft_math_fused(2.44306648e-05F, square, -0.00138873013F);
    even = weft_math_fused(even, square, 0.0416666456F);
    even = weft_math_fused(even, square, -0.5F);
    const float sine = weft_math_fused(odd * square, rest, rest),
                cosine = weft_math_fused(even, square, 1.0F);
    return weft_math_flip(quarters & 1 ? cosine : sine, (quarters & 2) << 30);
}

WEFT_DETAIL_MATH(float, sin, float)(float x) {
    const weft_math_angle angle = weft_math_reduce(weft_math_magnitude(x));
    return weft_math_flip(weft_math_sine_of(angle.quarters, angle.rest), weft_math_sign_bit(x));
}

WEFT_DETAIL_MATH(float, cos, float)(float x) {
    const weft_math_angle angle = weft_math_reduce(weft_math_magnitude(x));
    return weft_math_sine_of(angle.quarters + 1, angle.rest);
}

/* For 0, 1 or 2 quarters, with one rounding: the product of the two constants is pi / 2 to over 40 bits. */
WEFT_FUNCTION float weft_math_add_quarters(float quarters, float rest) {
    return weft_math_fused(quarters * 1.11009502F, 1.41501069F, rest);
}

/* For a ratio from 0 to 1. */
WEFT_FUNCTION float weft_math_small_atan(float ratio) {
    const float square = ratio * ratio;
    float sum = weft_math_fused(-0.00182580296F, square, 0.011057849F);
    sum = weft_math_fused(sum, square, -0.0314427726F);
    sum = weft_math_fused(sum, square, 0.0582207516F);
    sum = weft_math_fused(sum, square, -0.0841859058F);
    sum = weft_math_fused(sum, square, 0.1095725F);
    sum = weft_math_fused(sum, square, -0.142651752F);
    sum = weft_math_fused(sum, square, 0.199986309F);
    sum = weft_math_fused(sum, square, -0.333333015F);
    return weft_math_fused(sum * square, ratio, ratio);
}

WEFT_DETAIL_MATH(float, atan2, float)(float y, float x) {
    const float rise = weft_math_magnitude(y), run = weft_math_magnitude(x);
    const bool is_steep = rise > run;
    const float ratio = weft_math_choose(is_steep, run, rise) / weft_math_choose(is_steep, rise, run);
    const float of_equals = weft_math_choose(run == 0.0F, 0.0F, 1.0F); /* 0 / 0 and infinity / infinity */
    const float rest = weft_math_small_atan(weft_math_choose(rise == run, of_equals, ratio));
    const uint32_t leftward = weft_math_sign_bit(x);
    const float quarters = weft_math_choose(is_steep, 1.0F, weft_float_from_bits(leftward >> 1)); /* 0 or 2 */
    const float angle =
        weft_math_add_quarters(quarters, weft_math_flip(rest, leftward ^ (uint32_t)is_steep << 31));
    return weft_math_flip(angle, weft_math_sign_bit(y));
}

/*
 * An angle of lead + lead * excess. It is asin(magnitude) up to a half, and acos(magnitude) past that, as
 * 2 asin(sqrt((1 - magnitude) / 2)).
 */
typedef struct weft_math_arc {
    float lead, excess;
} weft_math_arc;

WEFT_FUNCTION weft_math_arc weft_math_arc_of(float magnitude, bool is_past_half) {
    const float folded = weft_math_fused(magnitude, -0.5F, 0.5F);
    const float square = weft_math_choose(is_past_half, folded, magnitude * magnitude);
    float sum = weft_math_fused(0.0422105119F, square, 0.0241528153F);
    sum = weft_math_fused(sum, square, 0.0454759113F);
    sum = weft_math_fused(sum, square, 0.0749525279F);
    sum = weft_math_fused(sum, square, 0.166667536F);
    const float root = WEFT_DETAIL_NATIVE_float(sqrt)(folded);
    const weft_math_arc arc = {weft_math_choose(is_past_half, root + root, magnitude), sum * square};
    return arc;
}

WEFT_DETAIL_MATH(float, asin, float)(float x) {
    const float magnitude = weft_math_magnitude(x);
    const bool is_past_half = magnitude > 0.5F;
    const weft_math_arc arc = weft_math_arc_of(magnitude, is_past_half);
    const float lead = weft_math_flip(arc.lead, (uint32_t)is_past_half << 31);
    const float start = weft_math_add_quarters(weft_math_choose(is_past_half, 1.0F, 0.0F), lead);
    return weft_math_flip(weft_math_fused(lead, arc.excess, start), weft_math_sign_bit(x));
}

WEFT_DETAIL_MATH(float, acos, float)(float x) {
    const float magnitude = weft_math_magnitude(x);
    const bool is_past_half = magnitude > 0.5F;
    const weft_math_arc arc = weft_math_arc_of(magnitude, is_past_half);
    const uint32_t leftward = weft_math_sign_bit(x);
    const float lead = weft_math_flip(arc.lead, leftward ^ (uint32_t)!is_past_half << 31);
    const float quarters = weft_math_choose(is_past_half, weft_float_from_bits(leftward >> 1), 1.0F);
    return weft_math_fused(lead, arc.excess, weft_math_add_quarters(quarters, lead));
}

#endif
