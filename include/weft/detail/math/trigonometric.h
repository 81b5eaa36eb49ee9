/* sin, cos, tan and their inverses. Included once for each precision. */

/* sin(quarters * pi / 2 + rest), for a rest of at most pi / 4. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(sine_of)(WEFT_WORD quarters, WEFT_REAL rest) {
    const WEFT_REAL square = rest * rest;
    const WEFT_REAL sine = WEFT_MATH(fused)(WEFT_MATH(sin_polynomial)(square) * square, rest, rest),
                    cosine = WEFT_MATH(fused)(WEFT_MATH(cos_polynomial)(square), square, 1);
    return WEFT_MATH(flip)(quarters & 1 ? cosine : sine, (quarters & 2) << (WEFT_DETAIL_SIGN_PLACE - 1));
}

WEFT_MATH_PUBLIC(sin)(WEFT_REAL x) {
    const WEFT_MATH(angle) angle = WEFT_MATH(reduce)(WEFT_NATIVE(fabs)(x));
    return WEFT_MATH(odd)(WEFT_MATH(sine_of)(angle.quarters, angle.rest.high), x);
}

WEFT_MATH_PUBLIC(cos)(WEFT_REAL x) {
    const WEFT_MATH(angle) angle = WEFT_MATH(reduce)(WEFT_NATIVE(fabs)(x));
    return WEFT_MATH(sine_of)(angle.quarters + 1, angle.rest.high);
}

/* After an odd number of quarters it is -1 / tan(rest), which would double the error without the pairs. */
WEFT_MATH_PUBLIC(tan)(WEFT_REAL x) {
    const WEFT_MATH(angle) angle = WEFT_MATH(reduce)(WEFT_NATIVE(fabs)(x));
    const WEFT_REAL rest = angle.rest.high;
    const WEFT_PAIR square = WEFT_MATH(exact_product)(rest, rest),
                    cube = WEFT_MATH(exact_product)(square.high, rest);
    const WEFT_REAL factor = WEFT_MATH(tan_polynomial)(square.high);
    /* The slope of tan at the rest, less 1. */
    const WEFT_REAL slope = WEFT_MATH(fused)(square.high, square.high, square.high);
    const WEFT_REAL low = WEFT_MATH(fused)(WEFT_MATH(fused)(square.low, rest, cube.low), factor,
                                           WEFT_MATH(fused)(angle.rest.low, slope, angle.rest.low));
    const WEFT_PAIR tangent = WEFT_MATH(exact_sum)(rest, WEFT_MATH(fused)(cube.high, factor, low));
    const WEFT_REAL of_odd = WEFT_MATH(pair_quotient)(WEFT_MATH(pair_of)(-1, -0.0F), tangent);
    return WEFT_MATH(odd)(WEFT_MATH(choose)(angle.quarters & 1, of_odd, tangent.high), x);
}

/* For 0, 1 or 2 quarters, with one rounding: the product of the two constants is pi / 2 to some 20 bits more
 * than the precision. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(add_quarters)(WEFT_REAL quarters, WEFT_REAL rest) {
    return WEFT_MATH(fused)(quarters * WEFT_BY_PRECISION(1.11009502F, 1.0000000001740483),
                            WEFT_BY_PRECISION(1.41501069F, 1.5707963265215021), rest);
}

/* 2 if the sign bit is set, and otherwise 0. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(half_turn_if)(WEFT_WORD sign_bit) {
    return WEFT_DETAIL_FROM_BITS(sign_bit >> 1);
}

/* For a ratio from 0 to 1. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(small_atan)(WEFT_REAL ratio) {
    const WEFT_REAL square = ratio * ratio;
    return WEFT_MATH(fused)(WEFT_MATH(atan_polynomial)(square) * square, ratio, ratio);
}

WEFT_MATH_PUBLIC(atan2)(WEFT_REAL y, WEFT_REAL x) {
    const WEFT_REAL rise = WEFT_NATIVE(fabs)(y), run = WEFT_NATIVE(fabs)(x);
    const bool is_steep = rise > run;
    const WEFT_REAL ratio = WEFT_MATH(choose)(is_steep, run, rise) / WEFT_MATH(choose)(is_steep, rise, run);
    const WEFT_REAL of_equals = WEFT_MATH(choose)(run == 0, 0, 1); /* 0 / 0 and infinity / infinity */
    const WEFT_REAL rest = WEFT_MATH(small_atan)(WEFT_MATH(choose)(rise == run, of_equals, ratio));
    const WEFT_WORD leftward = WEFT_MATH(sign_bit)(x);
    const WEFT_REAL quarters = WEFT_MATH(choose)(is_steep, 1, WEFT_MATH(half_turn_if)(leftward));
    const WEFT_REAL angle =
        WEFT_MATH(add_quarters)(quarters, WEFT_MATH(flip)(rest, leftward ^ WEFT_MATH(sign_bit_if)(is_steep)));
    return WEFT_MATH(odd)(angle, y);
}

/*
 * An angle of lead + lead * excess. It is asin(magnitude) up to a half, and acos(magnitude) past that, as
 * 2 asin(sqrt((1 - magnitude) / 2)).
 */
typedef struct WEFT_MATH(arc) {
    WEFT_REAL lead, excess;
} WEFT_MATH(arc);

WEFT_FUNCTION WEFT_MATH(arc) WEFT_MATH(arc_of)(WEFT_REAL magnitude, bool is_past_half) {
    const WEFT_REAL folded = WEFT_MATH(fused)(magnitude, -0.5F, 0.5F);
    const WEFT_REAL square = WEFT_MATH(choose)(is_past_half, folded, magnitude * magnitude);
    const WEFT_REAL root = WEFT_NATIVE(sqrt)(folded);
    const WEFT_MATH(arc) arc = {WEFT_MATH(choose)(is_past_half, root + root, magnitude),
                                WEFT_MATH(asin_polynomial)(square) * square};
    return arc;
}

WEFT_MATH_PUBLIC(asin)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_NATIVE(fabs)(x);
    const bool is_past_half = magnitude > 0.5F;
    const WEFT_MATH(arc) arc = WEFT_MATH(arc_of)(magnitude, is_past_half);
    const WEFT_REAL lead = WEFT_MATH(flip)(arc.lead, WEFT_MATH(sign_bit_if)(is_past_half));
    const WEFT_REAL start = WEFT_MATH(add_quarters)(WEFT_MATH(choose)(is_past_half, 1, 0), lead);
    return WEFT_MATH(odd)(WEFT_MATH(fused)(lead, arc.excess, start), x);
}

WEFT_MATH_PUBLIC(acos)(WEFT_REAL x) {
    const WEFT_REAL magnitude = WEFT_NATIVE(fabs)(x);
    const bool is_past_half = magnitude > 0.5F;
    const WEFT_MATH(arc) arc = WEFT_MATH(arc_of)(magnitude, is_past_half);
    const WEFT_WORD leftward = WEFT_MATH(sign_bit)(x);
    const WEFT_REAL lead = WEFT_MATH(flip)(arc.lead, leftward ^ WEFT_MATH(sign_bit_if)(!is_past_half));
    const WEFT_REAL quarters = WEFT_MATH(choose)(is_past_half, WEFT_MATH(half_turn_if)(leftward), 1);
    return WEFT_MATH(fused)(lead, arc.excess, WEFT_MATH(add_quarters)(quarters, lead));
}
