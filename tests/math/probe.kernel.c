/* The search for the worst error, and the functions that take or give integers. */
#include <weft/kernel.h>

#include "functions.h"

#define RETURN_OURS(name, ours, theirs) \
    if (function == FUNCTION_##name)    \
        return ours;

WEFT_FUNCTION float in_float(int function, float x, float y) {
    APPROXIMATE_FUNCTIONS(RETURN_OURS)
    return 0;
}

WEFT_FUNCTION double in_double(int function, double x, double y) {
    APPROXIMATE_FUNCTIONS(RETURN_OURS)
    return 0;
}

WEFT_FUNCTION double error_in_ulp(float got, double wanted) {
    if (weft_is_nan(got) || weft_is_nan(wanted))
        return weft_is_nan(got) && weft_is_nan(wanted) ? 0 : WEFT_INFINITY;
    if (!weft_is_finite((float)wanted) && got == (float)wanted)
        return 0;
    const double power = weft_double_from_bits(weft_double_bits(wanted) & 0x7FF0000000000000U);
    const double finite = weft_clamp((double)got, -0x1p128, 0x1p128);
    return weft_abs(finite - wanted) / (weft_clamp(power, 0x1p-126, 0x1p127) * 0x1p-23);
}

/* Second arguments that keep the result away from the easy extremes. */
WEFT_FUNCTION float partner_of(int function, uint32_t bits) {
    const float x = weft_float_from_bits(bits), share = (float)(int32_t)(bits * 0x9E3779B9U) * 0x1p-31F;
    if (function != FUNCTION_pow)
        return x * share * (bits & 1 ? 2.0F : 16.0F);
    const float exponent = share * 104.0F / weft_log(weft_abs(x));
    return x < 0 ? weft_round(exponent) : exponent;
}

WEFT_KERNEL(find_worst_error, block, arg) {
    WEFT_FOR(block, i, ((uint64_t)1 << 32) / arg.stride) {
        const uint32_t bits = (uint32_t)i * arg.stride;
        const float x = weft_float_from_bits(bits), y = partner_of(arg.function, bits);
        const double error = error_in_ulp(in_float(arg.function, x, y), in_double(arg.function, x, y));
        if (error > 0.49 && error > weft_atomic_load(arg.worst, WEFT_GRID, WEFT_RELAXED))
            weft_atomic_max(arg.worst, error, WEFT_GRID, WEFT_RELAXED);
    }
}

#define CONVERT_ALL(target, source)                      \
    WEFT_FOR(block, i, arg.count) {                      \
        target[i].as_int32 = weft_to_int32(source[i]);   \
        target[i].as_uint32 = weft_to_uint32(source[i]); \
        target[i].as_int64 = weft_to_int64(source[i]);   \
        target[i].as_uint64 = weft_to_uint64(source[i]); \
    }

WEFT_KERNEL(convert, block,
            arg){CONVERT_ALL(arg.of_floats, arg.floats) CONVERT_ALL(arg.of_doubles, arg.doubles)}

WEFT_KERNEL(mix_integers, block, arg) {
    WEFT_ONCE(block) {
        int32_t evaluations = 0;
        arg.results[0] = weft_min(arg.negative, 3);
        arg.results[1] = weft_max(arg.negative, (int64_t)-9);
        arg.results[2] = weft_abs((int16_t)arg.negative);
        arg.results[3] = (int64_t)(weft_max(arg.huge, 1U) - weft_abs(arg.huge - 1));
        arg.results[4] = weft_clamp(arg.negative, -2, 2);
        arg.results[5] = weft_abs(arg.negative - 2147483641);
        arg.results[6] = (int64_t)(4 * weft_max(arg.negative, 0.5F) + weft_sqrt(16));
        arg.results[7] = weft_min(evaluations++, 5);
        arg.results[7] += evaluations;
    }
}
