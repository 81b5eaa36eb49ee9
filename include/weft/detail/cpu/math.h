/* The maths that a CPU does itself, and the choice of a function by type. */
#ifndef WEFT_DETAIL_CPU_MATH_H
#define WEFT_DETAIL_CPU_MATH_H

/* The head of the definition of `name` for one type, and the platform's function for a type. */
#define WEFT_DETAIL_MATH(result, name, suffix) WEFT_FUNCTION result weft_math_##name##_##suffix
#define WEFT_DETAIL_NATIVE_float(name) __builtin_##name##f
#define WEFT_DETAIL_NATIVE_double(name) __builtin_##name
#define WEFT_DETAIL_FAST_RSQRT(native, x) (1 / native(sqrt)(x))
#define WEFT_DETAIL_MORE_INTEGERS(DEFINE) DEFINE(long long, unsigned long long, long_long)

/* clang-format off */
#define WEFT_DETAIL_FOR_REAL(name, sum) \
    _Generic((sum) + 0.0F, float: weft_math_##name##_float, double: weft_math_##name##_double)
#define WEFT_DETAIL_FOR_NUMBER(name, sum)                                                   \
    _Generic((sum), float: weft_math_##name##_float, double: weft_math_##name##_double,     \
             int: weft_math_##name##_int, unsigned: weft_math_##name##_unsigned_int,        \
             long: weft_math_##name##_long, unsigned long: weft_math_##name##_unsigned_long, \
             long long: weft_math_##name##_long_long, unsigned long long: weft_math_##name##_unsigned_long_long)
/* clang-format on */

#define WEFT_DETAIL_ON_NUMBER(name, x) WEFT_DETAIL_FOR_NUMBER(name, +(x))(x)
#define WEFT_DETAIL_ON_NUMBERS(name, x, y) WEFT_DETAIL_FOR_NUMBER(name, (x) + (y))(x, y)
#define WEFT_DETAIL_ON_REAL(name, x) WEFT_DETAIL_FOR_REAL(name, x)(x)
#define WEFT_DETAIL_ON_2_REALS(name, x, y) WEFT_DETAIL_FOR_REAL(name, (x) + (y))(x, y)
#define WEFT_DETAIL_ON_3_REALS(name, x, y, z) WEFT_DETAIL_FOR_REAL(name, (x) + (y) + (z))(x, y, z)

#include "../math/portable.h"

#endif
