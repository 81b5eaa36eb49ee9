/* The functions that are exact or correctly rounded everywhere. */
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
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_DEFINE_REAL(double, 0.49999999999999994)
WEFT_DETAIL_END_IF

#endif
