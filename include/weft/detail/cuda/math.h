/* The maths that a CUDA device does itself, and the choice of a function by type. */
#ifndef WEFT_DETAIL_CUDA_MATH_H
#define WEFT_DETAIL_CUDA_MATH_H

#define WEFT_DETAIL_MATH(result, name, suffix) WEFT_FUNCTION result weft_math_##name
#define WEFT_DETAIL_NATIVE_float(name) name##f
#define WEFT_DETAIL_NATIVE_double(name) name
#define WEFT_DETAIL_FAST_RSQRT(native, x) native(rsqrt)(x)
#define WEFT_DETAIL_MORE_INTEGERS(DEFINE) DEFINE(long long, unsigned long long, long_long)

/* A call through a pointer of exactly one overload's type converts all arguments alike, and is inlined. */
template <typename type> using weft_math_binary = type (*)(type, type);
template <typename type> using weft_math_ternary = type (*)(type, type, type);

#define WEFT_DETAIL_ON_NUMBER(name, x) weft_math_##name(+(x))
#define WEFT_DETAIL_ON_REAL(name, x) weft_math_##name((decltype((x) + 0.0F))(x))
#define WEFT_DETAIL_ON_NUMBERS(name, x, y) ((weft_math_binary<decltype((x) + (y))>)weft_math_##name)(x, y)
#define WEFT_DETAIL_ON_2_REALS(name, x, y) \
    ((weft_math_binary<decltype((x) + (y) + 0.0F)>)weft_math_##name)(x, y)
#define WEFT_DETAIL_ON_3_REALS(name, x, y, z) \
    ((weft_math_ternary<decltype((x) + (y) + (z) + 0.0F)>)weft_math_##name)(x, y, z)

WEFT_FUNCTION uint32_t weft_float_bits(float x) {
    return __float_as_uint(x);
}

WEFT_FUNCTION float weft_float_from_bits(uint32_t bits) {
    return __uint_as_float(bits);
}

WEFT_FUNCTION uint64_t weft_double_bits(double x) {
    return (uint64_t)__double_as_longlong(x);
}

WEFT_FUNCTION double weft_double_from_bits(uint64_t bits) {
    return __longlong_as_double((long long)bits);
}

/* The hardware has Weft's rules for zeros and NaNs. */
WEFT_FUNCTION float weft_math_least(float left, float right) {
    return fminf(left, right);
}

WEFT_FUNCTION float weft_math_greatest(float left, float right) {
    return fmaxf(left, right);
}

WEFT_FUNCTION double weft_math_least(double left, double right) {
    return fmin(left, right);
}

WEFT_FUNCTION double weft_math_greatest(double left, double right) {
    return fmax(left, right);
}

#endif
