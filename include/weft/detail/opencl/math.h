/* The maths that an OpenCL device does itself, and the choice of a function by type. */
#ifndef WEFT_DETAIL_OPENCL_MATH_H
#define WEFT_DETAIL_OPENCL_MATH_H

#define WEFT_DETAIL_MATH(result, name, suffix) \
    WEFT_FUNCTION __attribute__((overloadable)) result weft_math_##name
#define WEFT_DETAIL_NATIVE_float(name) name
#define WEFT_DETAIL_NATIVE_double(name) name
#define WEFT_DETAIL_FAST_RSQRT(native, x) native(rsqrt)(x)
#define WEFT_DETAIL_MORE_INTEGERS(DEFINE)

/* The typedef keeps each argument from being expanded more than twice, which matters when calls nest. */
#define WEFT_DETAIL_ON_NUMBER(name, x) weft_math_##name(+(x))
#define WEFT_DETAIL_ON_REAL(name, x) weft_math_##name((__typeof__((x) + 0.0F))(x))
#define WEFT_DETAIL_ON_NUMBERS(name, x, y)                      \
    ({                                                          \
        typedef __typeof__((x) + (y)) weft_common_;             \
        weft_math_##name((weft_common_)(x), (weft_common_)(y)); \
    })
#define WEFT_DETAIL_ON_2_REALS(name, x, y)                      \
    ({                                                          \
        typedef __typeof__((x) + (y) + 0.0F) weft_common_;      \
        weft_math_##name((weft_common_)(x), (weft_common_)(y)); \
    })
#define WEFT_DETAIL_ON_3_REALS(name, x, y, z)                                      \
    ({                                                                             \
        typedef __typeof__((x) + (y) + (z) + 0.0F) weft_common_;                   \
        weft_math_##name((weft_common_)(x), (weft_common_)(y), (weft_common_)(z)); \
    })

/* NVIDIA's hardware has Weft's rules for zeros and NaNs. */
#define WEFT_DETAIL_DEFINE_NVIDIA(real, word, opencl_word)          \
    WEFT_FUNCTION word weft_##real##_bits(real x) {                 \
        return as_##opencl_word(x);                                 \
    }                                                               \
    WEFT_FUNCTION real weft_##real##_from_bits(word bits) {         \
        return as_##real(bits);                                     \
    }                                                               \
    WEFT_DETAIL_MATH(real, least, real)(real left, real right) {    \
        return fmin(left, right);                                   \
    }                                                               \
    WEFT_DETAIL_MATH(real, greatest, real)(real left, real right) { \
        return fmax(left, right);                                   \
    }

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
WEFT_DETAIL_DEFINE_NVIDIA(float, uint32_t, uint)
WEFT_DETAIL_DEFINE_NVIDIA(double, uint64_t, ulong)
WEFT_DETAIL_ON_DEVICE else
#include "../math/portable.h"
WEFT_DETAIL_ON_DEVICE endif

WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_CORRECT_SQRT
#include "sqrt.h"
WEFT_DETAIL_ON_DEVICE endif
/* clang-format on */

#endif
