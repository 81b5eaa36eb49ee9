/* The maths functions under test, in a form that kernels and the host can both run. */
#ifndef WEFT_TESTS_MATH_FUNCTIONS_H
#define WEFT_TESTS_MATH_FUNCTIONS_H

#include <weft/launch.h>

/* X(name, Weft's expression of x and y, C's). The approximate ones are compared with long double. */
/* clang-format off */
#define APPROXIMATE_FUNCTIONS(X) \
    X(sin, weft_sin(x), sinl(x)) \
    X(cos, weft_cos(x), cosl(x)) \
    X(tan, weft_tan(x), tanl(x)) \
    X(asin, weft_asin(x), asinl(x)) \
    X(acos, weft_acos(x), acosl(x)) \
    X(atan, weft_atan(x), atanl(x)) \
    X(sinh, weft_sinh(x), sinhl(x)) \
    X(cosh, weft_cosh(x), coshl(x)) \
    X(tanh, weft_tanh(x), tanhl(x)) \
    X(asinh, weft_asinh(x), asinhl(x)) \
    X(exp, weft_exp(x), expl(x)) \
    X(expm1, weft_expm1(x), expm1l(x)) \
    X(log, weft_log(x), logl(x)) \
    X(log1p, weft_log1p(x), log1pl(x)) \
    X(log2, weft_log2(x), log2l(x)) \
    X(log10, weft_log10(x), log10l(x)) \
    X(cbrt, weft_cbrt(x), cbrtl(x)) \
    X(erf, weft_erf(x), erfl(x)) \
    X(rsqrt, weft_rsqrt(x), 1 / sqrtl(x)) \
    X(atan2, weft_atan2(x, y), atan2l(x, y)) \
    X(hypot, weft_hypot(x, y), hypotl(x, y)) \
    X(pow, weft_pow(x, y), isinf(x) ? pow(x, y) : powl(x, y)) /* glibc's powl(-inf, -2^63) is wrong */

#define EXACT_FUNCTIONS(X) \
    X(sqrt, weft_sqrt(x), sqrt(x)) \
    X(fma, weft_fma(x, y, -1), fma(x, y, -1)) \
    X(abs, weft_abs(x), fabs(x)) \
    X(min, weft_min(x, y), x == y ? (signbit(x) ? x : y) : isnan(x) || y < x ? y : x) \
    X(max, weft_max(x, y), x == y ? (signbit(x) ? y : x) : isnan(x) || y > x ? y : x) \
    X(floor, weft_floor(x), floor(x)) \
    X(ceil, weft_ceil(x), ceil(x)) \
    X(trunc, weft_trunc(x), trunc(x)) \
    X(round, weft_round(x), round(x)) \
    X(round_even, weft_round_even(x), rint(x)) \
    X(copy_sign, weft_copy_sign(x, y), copysign(x, y)) \
    X(kind, weft_is_nan(x) + 2 * weft_is_finite(x), isnan(x) ? 1 : isfinite(x) ? 2 : 0)
/* clang-format on */

#define NUMBER_OF(name, ours, theirs) FUNCTION_##name,
enum {
    APPROXIMATE_FUNCTIONS(NUMBER_OF) EXACT_FUNCTIONS(NUMBER_OF) FUNCTION_COUNT,
    APPROXIMATE_COUNT = FUNCTION_sqrt
};

#define EVALUATE(VALUE, POINTER, VIEW) \
    POINTER(void, results)             \
    POINTER(const void, xs)            \
    POINTER(const void, ys)            \
    VALUE(uint32_t, count)             \
    VALUE(int, function)
WEFT_DECLARE_KERNEL(evaluate_floats, EVALUATE);
WEFT_DECLARE_KERNEL(evaluate_doubles, EVALUATE);

/* Raises `worst` to the greatest error in ulp, against double, over every `stride`th of 2^32 arguments. */
#define FIND_WORST_ERROR(VALUE, POINTER, VIEW) \
    POINTER(double, worst)                     \
    VALUE(uint32_t, stride)                    \
    VALUE(int, function)
WEFT_DECLARE_KERNEL(find_worst_error, FIND_WORST_ERROR);

/* Each number of `floats` and of `doubles` as each type of integer. */
typedef struct integers {
    int64_t as_int64;
    uint64_t as_uint64;
    int32_t as_int32;
    uint32_t as_uint32;
} integers;
#define CONVERT(VALUE, POINTER, VIEW) \
    POINTER(const float, floats)      \
    POINTER(const double, doubles)    \
    POINTER(integers, of_floats)      \
    POINTER(integers, of_doubles)     \
    VALUE(uint32_t, count)
WEFT_DECLARE_KERNEL(convert, CONVERT);

enum { INTEGER_RESULTS = 8 };
#define MIX_INTEGERS(VALUE, POINTER, VIEW) \
    POINTER(int64_t, results)              \
    VALUE(int32_t, negative)               \
    VALUE(uint64_t, huge)
WEFT_DECLARE_KERNEL(mix_integers, MIX_INTEGERS);

#endif
