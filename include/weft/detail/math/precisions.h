/*
 * Defines the maths functions for float and for double, from one text. The files that one_precision.h lists
 * are included once for each, and are written in these words:
 *
 *   WEFT_BY_PRECISION(a, b)    a for float, and b for double
 *   WEFT_REAL, WEFT_WORD       the number type, and the unsigned integer of its size
 *   WEFT_MATH(name)            a helper or a type of this precision
 *   WEFT_MATH_PUBLIC(name)     the head of the function behind weft_name
 *   WEFT_NATIVE(name)          the platform's function, which must be exact or correctly rounded
 *
 * A literal such as 0.5F is exact, and serves both. No double may appear in the text for float.
 *
 * The bits are the same everywhere because the functions use only correctly rounded operations, in a fixed
 * order. They work out every case and choose at the end, since a branch would keep a lane loop from
 * vectorising.
 */
#ifndef WEFT_DETAIL_MATH_PRECISIONS_H
#define WEFT_DETAIL_MATH_PRECISIONS_H

#include "../bits.h"

#define WEFT_REAL WEFT_BY_PRECISION(float, double)
#define WEFT_WORD WEFT_BY_PRECISION(uint32_t, uint64_t)
#define WEFT_MATH(name) WEFT_BY_PRECISION(weft_math_##name##_float, weft_math_##name##_double)
#define WEFT_MATH_RETURNING(result, name) \
    WEFT_BY_PRECISION(WEFT_DETAIL_MATH(result, name, float), WEFT_DETAIL_MATH(result, name, double))
#define WEFT_MATH_PUBLIC(name) WEFT_MATH_RETURNING(WEFT_REAL, name)
#define WEFT_NATIVE(name) WEFT_BY_PRECISION(WEFT_DETAIL_NATIVE_float(name), WEFT_DETAIL_NATIVE_double(name))
#define WEFT_PAIR WEFT_MATH(pair)

#define WEFT_BY_PRECISION(for_float, for_double) for_float
#include "one_precision.h"
#undef WEFT_BY_PRECISION

WEFT_DETAIL_IF_DOUBLE
#define WEFT_BY_PRECISION(for_float, for_double) for_double
#include "one_precision.h" /* NOLINT(readability-duplicate-include) */
#undef WEFT_BY_PRECISION
WEFT_DETAIL_END_IF

#undef WEFT_REAL
#undef WEFT_WORD
#undef WEFT_MATH
#undef WEFT_MATH_RETURNING
#undef WEFT_MATH_PUBLIC
#undef WEFT_NATIVE
#undef WEFT_PAIR

#endif
