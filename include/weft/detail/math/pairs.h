/* Arithmetic at twice the precision, on unevaluated sums of two numbers. Included once for each precision. */

typedef struct WEFT_PAIR {
    WEFT_REAL high, low;
} WEFT_PAIR;

WEFT_FUNCTION WEFT_PAIR WEFT_MATH(pair_of)(WEFT_REAL high, WEFT_REAL low) {
    const WEFT_PAIR pair = {high, low};
    return pair;
}

/* The exact sum, provided that `larger` is 0 or at least as large as `smaller`. */
WEFT_FUNCTION WEFT_PAIR WEFT_MATH(exact_sum)(WEFT_REAL larger, WEFT_REAL smaller) {
    const WEFT_REAL high = larger + smaller;
    return WEFT_MATH(pair_of)(high, (larger - high) + smaller);
}

/* Knuth's exact sum of any two numbers. */
WEFT_FUNCTION WEFT_PAIR WEFT_MATH(exact_sum_of_any)(WEFT_REAL x, WEFT_REAL y) {
    const WEFT_REAL high = x + y, from_y = high - x;
    return WEFT_MATH(pair_of)(high, (x - (high - from_y)) + (y - from_y));
}

WEFT_FUNCTION WEFT_PAIR WEFT_MATH(exact_product)(WEFT_REAL x, WEFT_REAL y) {
    const WEFT_REAL high = x * y;
    return WEFT_MATH(pair_of)(high, WEFT_MATH(fused)(x, y, -high));
}

WEFT_FUNCTION WEFT_PAIR WEFT_MATH(pair_sum)(WEFT_PAIR x, WEFT_PAIR y) {
    const WEFT_PAIR lead = WEFT_MATH(exact_sum_of_any)(x.high, y.high);
    return WEFT_MATH(pair_of)(lead.high, lead.low + (x.low + y.low));
}

/* The product and the quotient of two pairs, to little more than half an ulp. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(pair_product)(WEFT_PAIR x, WEFT_PAIR y) {
    return WEFT_MATH(fused)(x.high, y.high, WEFT_MATH(fused)(x.high, y.low, x.low * y.high));
}

WEFT_FUNCTION WEFT_REAL WEFT_MATH(pair_quotient)(WEFT_PAIR x, WEFT_PAIR y) {
    const WEFT_REAL inverse = 1 / y.high, lead = x.high * inverse;
    const WEFT_REAL remainder =
        WEFT_MATH(fused)(-lead, y.low, WEFT_MATH(fused)(-lead, y.high, x.high) + x.low);
    return WEFT_MATH(fused)(remainder, inverse, lead);
}
