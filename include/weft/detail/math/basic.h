/* The functions that are exact or correctly rounded everywhere, and the platform's for double. */
#ifndef WEFT_DETAIL_MATH_BASIC_H
#define WEFT_DETAIL_MATH_BASIC_H

#define WEFT_DETAIL_DEFINE_ORDER(type, suffix)                        \
    WEFT_DETAIL_MATH(type, least, suffix)(type left, type right) {    \
        return right < left ? right : left;                           \
    }                                                                 \
    WEFT_DETAIL_MATH(type, greatest, suffix)(type left, type right) { \
        return right > left ? right : left;                           \
    }

/* The lowest signed value is its own magnitude, on every device. */
#define WEFT_DETAIL_DEFINE_INTEGER(signed_type, unsigned_type, suffix)         \
    WEFT_DETAIL_DEFINE_ORDER(signed_type, suffix)                              \
    WEFT_DETAIL_DEFINE_ORDER(unsigned_type, unsigned_##suffix)                 \
    WEFT_DETAIL_MATH(signed_type, abs, suffix)(signed_type x) {                \
        return x < 0 ? (signed_type)(0 - (unsigned_type)x) : x;                \
    }                                                                          \
    WEFT_DETAIL_MATH(unsigned_type, abs, unsigned_##suffix)(unsigned_type x) { \
        return x;                                                              \
    }

WEFT_DETAIL_DEFINE_INTEGER(int, unsigned, int)
WEFT_DETAIL_DEFINE_INTEGER(long, unsigned long, long)
WEFT_DETAIL_MORE_INTEGERS(WEFT_DETAIL_DEFINE_INTEGER)

#define WEFT_DETAIL_DEFINE_UNARY(real, name, native) \
    WEFT_DETAIL_MATH(real, name, real)(real x) {     \
        return WEFT_DETAIL_NATIVE_##real(native)(x); \
    }

#define WEFT_DETAIL_DEFINE_BINARY(real, name, native)    \
    WEFT_DETAIL_MATH(real, name, real)(real x, real y) { \
        return WEFT_DETAIL_NATIVE_##real(native)(x, y);  \
    }

/* Adding a whole half would round the number just below it up to 1. */
#define WEFT_DETAIL_DEFINE_REAL(real, almost_half)                                                        \
    WEFT_DETAIL_DEFINE_UNARY(real, abs, fabs)                                                             \
    WEFT_DETAIL_DEFINE_UNARY(real, sqrt, sqrt)                                                            \
    WEFT_DETAIL_DEFINE_UNARY(real, floor, floor)                                                          \
    WEFT_DETAIL_DEFINE_UNARY(real, ceil, ceil)                                                            \
    WEFT_DETAIL_DEFINE_UNARY(real, trunc, trunc)                                                          \
    WEFT_DETAIL_DEFINE_UNARY(real, round_even, rint)                                                      \
    WEFT_DETAIL_DEFINE_BINARY(real, copy_sign, copysign)                                                  \
    WEFT_DETAIL_MATH(real, fma, real)(real x, real y, real addend) {                                      \
        return WEFT_DETAIL_NATIVE_##real(fma)(x, y, addend);                                              \
    }                                                                                                     \
    WEFT_DETAIL_MATH(real, round, real)(real x) {                                                         \
        return WEFT_DETAIL_NATIVE_##real(trunc)(x + WEFT_DETAIL_NATIVE_##real(copysign)(almost_half, x)); \
    }                                                                                                     \
    WEFT_DETAIL_MATH(bool, is_nan, real)(real x) {                                                        \
        return x != x;                                                                                    \
    }                                                                                                     \
    WEFT_DETAIL_MATH(bool, is_finite, real)(real x) {                                                     \
        return WEFT_DETAIL_NATIVE_##real(fabs)(x) < (real)__builtin_huge_valf();                          \
    }

WEFT_DETAIL_DEFINE_REAL(float, 0.49999997F)
WEFT_DETAIL_DEFINE_REAL(double, 0.49999999999999994)

WEFT_DETAIL_DEFINE_UNARY(double, sin, sin)
WEFT_DETAIL_DEFINE_UNARY(double, cos, cos)
WEFT_DETAIL_DEFINE_UNARY(double, asin, asin)
WEFT_DETAIL_DEFINE_UNARY(double, acos, acos)
WEFT_DETAIL_DEFINE_UNARY(double, exp, exp)
WEFT_DETAIL_DEFINE_UNARY(double, log, log)
WEFT_DETAIL_DEFINE_BINARY(double, atan2, atan2)
WEFT_DETAIL_DEFINE_BINARY(double, pow, pow)

/* What the float functions are built from. */

#define WEFT_DETAIL_SIGN_BIT 0x80000000U
#define WEFT_DETAIL_NAN_BITS 0x7FC00000U

/* Added to a small number, this leaves the nearest integer in the low bits. */
#define WEFT_DETAIL_ROUNDER 0x1.8p23F

WEFT_FUNCTION float weft_math_fused(float x, float y, float addend) {
    return WEFT_DETAIL_NATIVE_float(fma)(x, y, addend);
}

WEFT_FUNCTION float weft_math_magnitude(float x) {
    return WEFT_DETAIL_NATIVE_float(fabs)(x);
}

WEFT_FUNCTION uint32_t weft_math_sign_bit(float x) {
    return weft_float_bits(x) & WEFT_DETAIL_SIGN_BIT;
}

WEFT_FUNCTION float weft_math_flip(float x, uint32_t sign_bit) {
    return weft_float_from_bits(weft_float_bits(x) ^ sign_bit);
}

/* A choice that the compiler cannot turn into a branch, whose copies of later code would stop vectorising. */
WEFT_FUNCTION float weft_math_choose(bool condition, float chosen, float otherwise) {
    const uint32_t mask = 0U - (uint32_t)condition;
    return weft_float_from_bits((weft_float_bits(chosen) & mask) | (weft_float_bits(otherwise) & ~mask));
}

/* A number as the sum of two floats, for twice the precision. */
typedef struct weft_math_pair {
    float high, low;
} weft_math_pair;

/* The exact sum, provided that `larger` is 0 or at least as large as `smaller`. */
WEFT_FUNCTION weft_math_pair weft_math_exact_sum(float larger, float smaller) {
    const float high = larger + smaller;
    const weft_math_pair sum = {high, (larger - high) + smaller};
    return sum;
}

WEFT_FUNCTION weft_math_pair weft_math_exact_product(float x, float y) {
    const float high = x * y;
    const weft_math_pair product = {high, weft_math_fused(x, y, -high)};
    return product;
}

#endif
