/* Reducing an angle by quarter turns. Included once for each precision. */

#define WEFT_DETAIL_HALF_PI_HIGH WEFT_BY_PRECISION(1.57079637F, 1.5707963267948966)
#define WEFT_DETAIL_HALF_PI_MIDDLE WEFT_BY_PRECISION((-4.37113883e-08F), 6.123233995736766e-17)
#define WEFT_DETAIL_HALF_PI_LOW WEFT_BY_PRECISION((-1.71512451e-15F), (-1.4973849048591698e-33))

/* quarters * pi / 2 + rest, of which only the two low bits of `quarters` count. Only tan reads rest.low, and
 * the compiler drops its sums elsewhere. */
typedef struct WEFT_MATH(angle) {
    WEFT_WORD quarters;
    WEFT_PAIR rest;
} WEFT_MATH(angle);

/* Cody and Waite's method, with pi / 2 in three parts. */
WEFT_FUNCTION WEFT_MATH(angle) WEFT_MATH(reduce_small)(WEFT_REAL magnitude) {
    const WEFT_REAL shifted =
        WEFT_MATH(fused)(magnitude, WEFT_BY_PRECISION(0.636619747F, 0.6366197723675814), WEFT_DETAIL_ROUNDER);
    const WEFT_REAL quarters = shifted - WEFT_DETAIL_ROUNDER;
    const WEFT_REAL lead = WEFT_MATH(fused)(quarters, -WEFT_DETAIL_HALF_PI_HIGH, magnitude);
    const WEFT_REAL rest = WEFT_MATH(fused)(quarters, -WEFT_DETAIL_HALF_PI_LOW,
                                            WEFT_MATH(fused)(quarters, -WEFT_DETAIL_HALF_PI_MIDDLE, lead));
    const WEFT_PAIR middle = WEFT_MATH(exact_product)(quarters, -WEFT_DETAIL_HALF_PI_MIDDLE);
    const WEFT_PAIR sum = WEFT_MATH(exact_sum_of_any)(lead, middle.high);
    const WEFT_REAL low =
        (sum.high - rest) + WEFT_MATH(fused)(quarters, -WEFT_DETAIL_HALF_PI_LOW, sum.low + middle.low);
    const WEFT_MATH(angle) angle = {WEFT_DETAIL_BITS_OF(shifted), {rest, low}};
    return angle;
}

/* The last step of Payne and Hanek's method, which finds the fraction of a quarter turn in integers and
 * converts it in three parts. A `magnitude` that is infinite or a NaN leaves a NaN. */
WEFT_FUNCTION WEFT_MATH(angle)
    WEFT_MATH(angle_of_fraction)(WEFT_WORD quarters, WEFT_REAL high, WEFT_REAL middle, WEFT_REAL low,
                                 WEFT_REAL magnitude) {
    const WEFT_PAIR fraction = WEFT_MATH(exact_sum)(high, middle);
    WEFT_REAL tail = WEFT_MATH(fused)(low + fraction.low, WEFT_DETAIL_HALF_PI_HIGH, magnitude * 0);
    tail = WEFT_MATH(fused)(fraction.high, WEFT_DETAIL_HALF_PI_MIDDLE, tail);
    const WEFT_REAL rest = WEFT_MATH(fused)(fraction.high, WEFT_DETAIL_HALF_PI_HIGH, tail);
    const WEFT_MATH(angle)
        angle = {quarters, {rest, WEFT_MATH(fused)(fraction.high, WEFT_DETAIL_HALF_PI_HIGH, -rest) + tail}};
    return angle;
}
