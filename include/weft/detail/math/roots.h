/* rsqrt, hypot and cbrt. Included once for each precision. */

WEFT_MATH_PUBLIC(rsqrt)(WEFT_REAL x) {
#ifdef WEFT_FAST_MATH
    return WEFT_DETAIL_FAST_RSQRT(WEFT_NATIVE, x);
#else
    return 1 / WEFT_NATIVE(sqrt)(x);
#endif
}

/* A power of two brings the sides to where their squares neither overflow nor vanish. As in C, an infinite
 * side outweighs a NaN. */
WEFT_MATH_PUBLIC(hypot)(WEFT_REAL x, WEFT_REAL y) {
    const WEFT_REAL up = WEFT_BY_PRECISION(0x1p100F, 0x1p900), down = WEFT_BY_PRECISION(0x1p-100F, 0x1p-900);
    const WEFT_REAL run = WEFT_NATIVE(fabs)(x), rise = WEFT_NATIVE(fabs)(y);
    const WEFT_REAL longer = WEFT_MATH(choose)(rise > run, rise, run),
                    shorter = WEFT_MATH(choose)(rise > run, run, rise);
    const bool is_huge = longer > WEFT_BY_PRECISION(0x1p50F, 0x1p450),
               is_tiny = longer < WEFT_BY_PRECISION(0x1p-50F, 0x1p-450);
    const WEFT_REAL factor = WEFT_MATH(choose)(is_huge, down, WEFT_MATH(choose)(is_tiny, up, 1));
    const WEFT_REAL inverse = WEFT_MATH(choose)(is_huge, up, WEFT_MATH(choose)(is_tiny, down, 1));
    const WEFT_REAL first = longer * factor, second = shorter * factor;
    const WEFT_REAL diagonal = WEFT_NATIVE(sqrt)(WEFT_MATH(fused)(first, first, second * second)) * inverse;
    return WEFT_MATH(choose)((int)(run == WEFT_DETAIL_INFINITE) | (int)(rise == WEFT_DETAIL_INFINITE),
                             WEFT_DETAIL_INFINITE, diagonal);
}

/* A step of Newton's method towards 1 / cbrt(x), which needs no division. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(improve_inverse_cbrt)(WEFT_REAL x, WEFT_REAL guess) {
    return WEFT_MATH(fused)(WEFT_MATH(fused)(-x * guess, guess * guess, 1), guess * 0.333333343F, guess);
}

/* The exponent is split as 3 * thirds + left_over, with -1, 0 or 1 left over. The last step of Newton's
 * method has an exact remainder, so the root of a perfect cube is exact. */
WEFT_MATH_PUBLIC(cbrt)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_NATIVE(fabs)(x);
    const WEFT_MATH(split) split = WEFT_MATH(split_at)(magnitude, 1);
    const WEFT_REAL thirds =
        WEFT_MATH(fused)(split.exponent, 0.333333343F, WEFT_DETAIL_ROUNDER) - WEFT_DETAIL_ROUNDER;
    const WEFT_REAL left_over = WEFT_MATH(fused)(thirds, -3, split.exponent);
    const WEFT_REAL reduced = split.significand * WEFT_MATH(power_of_two)(left_over);
    /* This parabola passes through 2^(-left_over / 3) at the three values. */
    const WEFT_REAL of_left_over =
        WEFT_MATH(fused)(WEFT_MATH(fused)(left_over, 0.0268107876F, -0.233110264F), left_over, 1);
    WEFT_REAL inverse = WEFT_MATH(improve_inverse_cbrt)(
        reduced, WEFT_MATH(cbrt_polynomial)(split.significand) * of_left_over);
    inverse = WEFT_BY_PRECISION(inverse, WEFT_MATH(improve_inverse_cbrt)(reduced, inverse));
    const WEFT_REAL inverse_square = inverse * inverse, guess = reduced * inverse_square;
    const WEFT_PAIR square = WEFT_MATH(exact_product)(guess, guess);
    const WEFT_REAL remainder =
        WEFT_MATH(fused)(-square.low, guess, WEFT_MATH(fused)(-square.high, guess, reduced));
    const WEFT_REAL root =
        WEFT_MATH(fused)(remainder, inverse_square * 0.333333343F, guess) * WEFT_MATH(power_of_two)(thirds);
    return WEFT_MATH(choose)((int)(magnitude > 0) & (int)(magnitude < WEFT_DETAIL_INFINITE),
                             WEFT_MATH(odd)(root, x), x);
}
