/* Taking a number apart and putting it together. Included once for each precision. */

#define WEFT_DETAIL_FRACTION_BITS WEFT_BY_PRECISION(23, 52)
#define WEFT_DETAIL_EXPONENT_BIAS WEFT_BY_PRECISION(127, 1023)
#define WEFT_DETAIL_SIGN_PLACE WEFT_BY_PRECISION(31, 63)
#define WEFT_DETAIL_BITS_OF WEFT_BY_PRECISION(weft_float_bits, weft_double_bits)
#define WEFT_DETAIL_FROM_BITS WEFT_BY_PRECISION(weft_float_from_bits, weft_double_from_bits)
#define WEFT_DETAIL_INFINITE WEFT_DETAIL_FROM_BITS(WEFT_BY_PRECISION(0x7F800000U, 0x7FF0000000000000U))
#define WEFT_DETAIL_NOT_A_NUMBER WEFT_DETAIL_FROM_BITS(WEFT_BY_PRECISION(0x7FC00000U, 0x7FF8000000000000U))

/* Added to a small number, this leaves the nearest integer in the low bits. */
#define WEFT_DETAIL_ROUNDER WEFT_BY_PRECISION(0x1.8p23F, 0x1.8p52)

WEFT_FUNCTION WEFT_REAL WEFT_MATH(fused)(WEFT_REAL x, WEFT_REAL y, WEFT_REAL addend) {
    return WEFT_NATIVE(fma)(x, y, addend);
}

WEFT_FUNCTION WEFT_WORD WEFT_MATH(sign_bit_if)(bool condition) {
    return (WEFT_WORD)condition << WEFT_DETAIL_SIGN_PLACE;
}

WEFT_FUNCTION WEFT_WORD WEFT_MATH(sign_bit)(WEFT_REAL x) {
    return WEFT_DETAIL_BITS_OF(x) & WEFT_MATH(sign_bit_if)(true);
}

WEFT_FUNCTION WEFT_REAL WEFT_MATH(flip)(WEFT_REAL x, WEFT_WORD sign_bit) {
    return WEFT_DETAIL_FROM_BITS(WEFT_DETAIL_BITS_OF(x) ^ sign_bit);
}

/* The value of an odd function at x, from its value at the magnitude of x. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(odd)(WEFT_REAL of_magnitude, WEFT_REAL x) {
    return WEFT_MATH(flip)(of_magnitude, WEFT_MATH(sign_bit)(x));
}

/* A choice that the compiler cannot turn into a branch, whose copies of later code would stop vectorising. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(choose)(bool condition, WEFT_REAL chosen, WEFT_REAL otherwise) {
    const WEFT_WORD mask = 0U - (WEFT_WORD)condition;
    return WEFT_DETAIL_FROM_BITS((WEFT_DETAIL_BITS_OF(chosen) & mask) |
                                 (WEFT_DETAIL_BITS_OF(otherwise) & ~mask));
}

/* A NaN stays one. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(at_most)(WEFT_REAL x, WEFT_REAL limit) {
    return WEFT_MATH(choose)(x > limit, limit, x);
}

/* 2^n, for a whole n in the range of normal numbers. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(power_of_two)(WEFT_REAL n) {
    return WEFT_DETAIL_FROM_BITS(WEFT_DETAIL_BITS_OF(n + (WEFT_DETAIL_ROUNDER + WEFT_DETAIL_EXPONENT_BIAS))
                                 << WEFT_DETAIL_FRACTION_BITS);
}

/* x * 2^n, where `shifted` is n + WEFT_DETAIL_ROUNDER. Two factors reach the subnormal numbers and infinity,
 * which one could not. */
WEFT_FUNCTION WEFT_REAL WEFT_MATH(scale)(WEFT_REAL x, WEFT_REAL shifted) {
    const WEFT_WORD exponents = WEFT_DETAIL_BITS_OF(shifted) + 2 * WEFT_DETAIL_EXPONENT_BIAS,
                    first = exponents >> 1;
    return x * WEFT_DETAIL_FROM_BITS(first << WEFT_DETAIL_FRACTION_BITS) *
           WEFT_DETAIL_FROM_BITS((exponents - first) << WEFT_DETAIL_FRACTION_BITS);
}

/* significand * 2^exponent */
typedef struct WEFT_MATH(split) {
    WEFT_REAL significand, exponent;
} WEFT_MATH(split);

/* Splits a positive number so that its significand lies between `least`, which is at most 1, and twice that.
 */
WEFT_FUNCTION WEFT_MATH(split) WEFT_MATH(split_at)(WEFT_REAL x, WEFT_REAL least) {
    const bool is_subnormal = x < WEFT_BY_PRECISION(0x1p-126F, 0x1p-1022);
    const WEFT_WORD one = WEFT_DETAIL_BITS_OF(1),
                    bits = WEFT_DETAIL_BITS_OF(WEFT_MATH(choose)(is_subnormal, x * 0x1p64F, x));
    const WEFT_WORD biased = (bits + (one - WEFT_DETAIL_BITS_OF(least))) >> WEFT_DETAIL_FRACTION_BITS;
    /* The rounder converts the exponent, since AVX2 has no conversion from a 64-bit integer. */
    const WEFT_REAL shifted = WEFT_DETAIL_FROM_BITS(biased + WEFT_DETAIL_BITS_OF(WEFT_DETAIL_ROUNDER));
    const WEFT_REAL zero = WEFT_DETAIL_ROUNDER + WEFT_DETAIL_EXPONENT_BIAS;
    const WEFT_MATH(split) split = {WEFT_DETAIL_FROM_BITS(bits + one - (biased << WEFT_DETAIL_FRACTION_BITS)),
                                    shifted - WEFT_MATH(choose)(is_subnormal, zero + 64, zero)};
    return split;
}
