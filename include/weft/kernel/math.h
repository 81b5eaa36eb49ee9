/**
 * Maths for kernels. Every function gives the same bits on every device, is within 2 ulp, and treats zeros,
 * infinities and NaNs as C does. Only the sign and payload of a NaN may differ. All vectorise, except sin,
 * cos and tan of a double.
 *
 * A function works in double if one of its arguments is a double, and otherwise in float. docs/maths.md has
 * the measured errors.
 */
#ifndef WEFT_KERNEL_MATH_H
#define WEFT_KERNEL_MATH_H

#include "../detail/target.h"
#include WEFT_DETAIL_TARGET_HEADER(math.h)

#include "../detail/math/basic.h"
#include "../detail/math/precisions.h"

/** These constants are floats. */
#define WEFT_PI 3.14159274F
#define WEFT_INFINITY __builtin_huge_valf()
#define WEFT_NAN weft_float_from_bits(0x7FC00000U)

/**
 * These take integers too, and work in the type of the sum of their arguments. -0.0 is below +0.0, and a NaN
 * counts as missing, so the order of the arguments never matters.
 */
#define weft_min(left, right) WEFT_DETAIL_ON_NUMBERS(least, left, right)
#define weft_max(left, right) WEFT_DETAIL_ON_NUMBERS(greatest, left, right)
#define weft_clamp(x, low, high) weft_min(weft_max(x, low), high)
#define weft_abs(x) WEFT_DETAIL_ON_NUMBER(abs, x)

/** Exact or correctly rounded. */
#define weft_sqrt(x) WEFT_DETAIL_ON_REAL(sqrt, x)
#define weft_fma(x, y, addend) WEFT_DETAIL_ON_3_REALS(fma, x, y, addend)
#define weft_copy_sign(magnitude, sign) WEFT_DETAIL_ON_2_REALS(copy_sign, magnitude, sign)
#define weft_floor(x) WEFT_DETAIL_ON_REAL(floor, x)
#define weft_ceil(x) WEFT_DETAIL_ON_REAL(ceil, x)
#define weft_trunc(x) WEFT_DETAIL_ON_REAL(trunc, x)
#define weft_round(x) WEFT_DETAIL_ON_REAL(round, x)           /**< halves go away from zero */
#define weft_round_even(x) WEFT_DETAIL_ON_REAL(round_even, x) /**< halves go to the even neighbour */
#define weft_is_nan(x) WEFT_DETAIL_ON_REAL(is_nan, x)
#define weft_is_finite(x) WEFT_DETAIL_ON_REAL(is_finite, x)

/** Within 2 ulp. Angles are in radians. */
#define weft_sin(x) WEFT_DETAIL_ON_REAL(sin, x)
#define weft_cos(x) WEFT_DETAIL_ON_REAL(cos, x)
#define weft_tan(x) WEFT_DETAIL_ON_REAL(tan, x)
#define weft_asin(x) WEFT_DETAIL_ON_REAL(asin, x)
#define weft_acos(x) WEFT_DETAIL_ON_REAL(acos, x)
#define weft_atan2(y, x) WEFT_DETAIL_ON_2_REALS(atan2, y, x)
#define weft_atan(x) weft_atan2(x, 1)
#define weft_sinh(x) WEFT_DETAIL_ON_REAL(sinh, x)
#define weft_cosh(x) WEFT_DETAIL_ON_REAL(cosh, x)
#define weft_tanh(x) WEFT_DETAIL_ON_REAL(tanh, x)
#define weft_asinh(x) WEFT_DETAIL_ON_REAL(asinh, x)
#define weft_exp(x) WEFT_DETAIL_ON_REAL(exp, x)
#define weft_expm1(x) WEFT_DETAIL_ON_REAL(expm1, x)
#define weft_log(x) WEFT_DETAIL_ON_REAL(log, x)
#define weft_log1p(x) WEFT_DETAIL_ON_REAL(log1p, x)
#define weft_log2(x) WEFT_DETAIL_ON_REAL(log2, x)
#define weft_log10(x) WEFT_DETAIL_ON_REAL(log10, x)
#define weft_pow(base, exponent) WEFT_DETAIL_ON_2_REALS(pow, base, exponent)
#define weft_hypot(x, y) WEFT_DETAIL_ON_2_REALS(hypot, x, y)
#define weft_cbrt(x) WEFT_DETAIL_ON_REAL(cbrt, x)
#define weft_rsqrt(x) WEFT_DETAIL_ON_REAL(rsqrt, x) /**< 1 / sqrt(x) */
#define weft_erf(x) WEFT_DETAIL_ON_REAL(erf, x)

/**
 * A float or a double as an integer, rounded towards zero. A value past the type's range gives the nearest
 * end of the range, and a NaN gives 0. A cast of such a value is undefined in C, and differs between devices.
 */
#define weft_to_int32(x) WEFT_DETAIL_ON_REAL(to_int32, x)
#define weft_to_uint32(x) WEFT_DETAIL_ON_REAL(to_uint32, x)
#define weft_to_int64(x) WEFT_DETAIL_ON_REAL(to_int64, x)
#define weft_to_uint64(x) WEFT_DETAIL_ON_REAL(to_uint64, x)

/* weft_float_bits, weft_float_from_bits, weft_double_bits and weft_double_from_bits reinterpret a value. */

#endif
