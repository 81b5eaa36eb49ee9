/**
 * Maths for kernels. For float, every function gives the same bits on every device, is within 2 ulp, treats
 * zeros, infinities and NaNs as C does, and vectorises. Only the sign and payload of a NaN may differ.
 *
 * A function works in double if one of its arguments is a double, and otherwise in float. docs/maths.md has
 * the measured errors.
 */
#ifndef WEFT_KERNEL_MATH_H
#define WEFT_KERNEL_MATH_H

#include "../detail/target.h"
#include WEFT_DETAIL_TARGET_HEADER(math.h)

#include "../detail/math/basic.h"
#include "../detail/math/exponential.h"
#include "../detail/math/trigonometric.h"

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

/** Exact or correctly rounded, so the same bits everywhere for double too. */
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

/** For double these are the platform's own, and may differ between devices in the last bits. */
#define weft_sin(x) WEFT_DETAIL_ON_REAL(sin, x)
#define weft_cos(x) WEFT_DETAIL_ON_REAL(cos, x)
#define weft_asin(x) WEFT_DETAIL_ON_REAL(asin, x)
#define weft_acos(x) WEFT_DETAIL_ON_REAL(acos, x)
#define weft_atan2(y, x) WEFT_DETAIL_ON_2_REALS(atan2, y, x)
#define weft_atan(x) weft_atan2(x, 1)
#define weft_exp(x) WEFT_DETAIL_ON_REAL(exp, x)
#define weft_log(x) WEFT_DETAIL_ON_REAL(log, x)
#define weft_pow(base, exponent) WEFT_DETAIL_ON_2_REALS(pow, base, exponent)

/* weft_float_bits, weft_float_from_bits, weft_double_bits and weft_double_from_bits reinterpret a value. */

#endif
