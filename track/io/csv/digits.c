/*
 * Formatting is most of the time that writing a file takes. So the digits are worked out in loops without
 * branches, which the compiler vectorises. Eight digits are held in a word, the first in its lowest byte.
 */
#include "digits.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Each loop is compiled for the baseline and, on x86, once more for AVX2. */
#ifdef __x86_64__
#define WIDE __attribute__((target("avx2")))
#define HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define WIDE
#define HAS_WIDE_VECTORS false
#endif

enum { BATCH = TRACK_DIGITS_BATCH, EIGHT_DIGITS = 100000000 };

INLINE uint32_t spread_four(uint32_t value) {
    const uint32_t hundreds = value * 5243 >> 19, pairs = hundreds | (value - 100 * hundreds) << 16;
    const uint32_t tens = (pairs * 103 >> 10) & 0x000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

INLINE uint64_t spread_eight(uint32_t value) {
    return spread_four(value / 10000) | (uint64_t)spread_four(value % 10000) << 32;
}

INLINE char *append_eight(char *target, uint64_t digits) {
    const uint64_t text = htole64(digits | 0x3030303030303030U);
    memcpy(target, &text, sizeof text);
    return target + sizeof text;
}

INLINE char *append_without_leading_zeros(char *target, uint64_t digits) {
    const int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    return append_eight(target, digits >> 8 * zeros) - zeros;
}

/* Writes what comes before the last eight digits of a number that has more. */
static char *append_upper_digits(char *target, uint64_t value) {
    const uint64_t upper = value / EIGHT_DIGITS, middle = spread_eight((uint32_t)(upper % EIGHT_DIGITS));
    if (upper < EIGHT_DIGITS)
        return append_without_leading_zeros(target, middle);
    return append_eight(append_without_leading_zeros(target, spread_eight((uint32_t)(upper / EIGHT_DIGITS))),
                        middle);
}

INLINE void format_wholes(const uint64_t *restrict values, track_number_text *restrict texts) {
    uint64_t digits[BATCH];
    for (int i = 0; i < BATCH; i++)
        digits[i] = spread_eight((uint32_t)values[i]);
    for (int i = 0; i < BATCH; i++) {
        char *text = texts[i].text;
        const char *end = values[i] < EIGHT_DIGITS
                              ? append_without_leading_zeros(text, digits[i])
                              : append_eight(append_upper_digits(text, values[i]),
                                             spread_eight((uint32_t)(values[i] % EIGHT_DIGITS)));
        texts[i].length = (uint8_t)(end - text);
    }
}

/* Other floats are written with an exponent. */
INLINE bool has_fixed_form(float size) {
    return (size >= 1e-6F) & (size < 1e6F);
}

/* `factor` if the condition holds, and otherwise 1. A product needs no branch, where a choice might get one.
 */
INLINE double factor_if(bool condition, double factor) {
    uint64_t bits = 0;
    memcpy(&bits, &factor, sizeof bits);
    const uint64_t one = 0x3FF0000000000000U;
    bits = one ^ ((bits ^ one) & -(uint64_t)condition);
    memcpy(&factor, &bits, sizeof bits);
    return factor;
}

/* The digits of size * scale read back if they are nearer to the float than half the way to its neighbours.
 */
INLINE bool is_too_coarse(double size, double scale, double half_gap_below, double half_gap_above) {
    const double scaled = size * scale, excess = scaled - ((scaled + 0x1p52) - 0x1p52);
    return (excess >= half_gap_below * scale) | (-excess >= half_gap_above * scale);
}

/* The power of ten that gives the fewest of six, seven or eight digits which read back, or else nine. */
INLINE double scale_for(float size) {
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const uint32_t powers[] = {(bits - 1) & 0x7F800000, bits & 0x7F800000};
    float below = 0, above = 0;
    memcpy(&below, &powers[0], sizeof below);
    memcpy(&above, &powers[1], sizeof above);
    double scale = factor_if(size * 1e8 < 1e6, 1e8);
    scale *= factor_if(size * (scale * 1e4) < 1e6, 1e4);
    scale *= factor_if(size * (scale * 1e2) < 1e6, 1e2);
    scale *= factor_if(size * (scale * 10) < 1e6, 10);
    scale *= factor_if(is_too_coarse(size, scale, below * 0x1p-24, above * 0x1p-24), 10);
    scale *= factor_if(is_too_coarse(size, scale, below * 0x1p-24, above * 0x1p-24), 10);
    return scale * factor_if(is_too_coarse(size, scale, below * 0x1p-24, above * 0x1p-24), 10);
}

/* The digits before the point, the first eight after it, and the next eight. */
typedef struct fixed_digits {
    uint64_t whole[BATCH], fraction[BATCH], tail[BATCH];
} fixed_digits;

/* `rest` is a whole number that a double holds exactly, so no digit is lost in splitting it. */
INLINE void find_digits(const float *restrict values, fixed_digits *restrict digits) {
    float sizes[BATCH];
    int32_t whole[BATCH], fraction[BATCH], tail[BATCH];
    for (int i = 0; i < BATCH; i++)
        sizes[i] = has_fixed_form(fabsf(values[i])) ? fabsf(values[i]) : 1;
    for (int i = 0; i < BATCH; i++) {
        const double scale = scale_for(sizes[i]);
        whole[i] = (int32_t)sizes[i];
        const double rest = ((int32_t)(sizes[i] * scale + 0.5) - whole[i] * scale) * EIGHT_DIGITS;
        fraction[i] = (int32_t)(rest / scale);
        tail[i] = (int32_t)((rest - fraction[i] * scale) * EIGHT_DIGITS / scale + 0.5);
    }
    for (int i = 0; i < BATCH; i++) {
        digits->whole[i] = spread_eight((uint32_t)whole[i]);
        digits->fraction[i] = spread_eight((uint32_t)fraction[i]);
        digits->tail[i] = spread_eight((uint32_t)tail[i]);
    }
}

INLINE void format_floats(const float *restrict values, track_number_text *restrict texts) {
    fixed_digits digits;
    find_digits(values, &digits);
    for (int i = 0; i < BATCH; i++) {
        char *text = texts[i].text;
        if (!has_fixed_form(fabsf(values[i]))) {
            texts[i].length = (uint8_t)snprintf(text, sizeof texts[i].text, "%.9g", (double)values[i]);
            continue;
        }
        *text = '-';
        char *point = append_without_leading_zeros(text + (values[i] < 0), digits.whole[i]);
        *point = '.';
        append_eight(append_eight(point + 1, digits.fraction[i]), digits.tail[i]);
        const uint64_t last = digits.tail[i] ? digits.tail[i] : digits.fraction[i];
        const int kept = (digits.tail[i] ? 17 : 9) - __builtin_clzll(last | 1) / 8;
        texts[i].length = (uint8_t)(point - text + (last ? kept : 0));
    }
}

WIDE static void format_wholes_wide(const uint64_t *values, track_number_text *texts) {
    format_wholes(values, texts);
}

WIDE static void format_floats_wide(const float *values, track_number_text *texts) {
    format_floats(values, texts);
}

void track_format_wholes(const uint64_t values[BATCH], track_number_text texts[BATCH]) {
    if (HAS_WIDE_VECTORS)
        format_wholes_wide(values, texts);
    else
        format_wholes(values, texts);
}

void track_format_floats(const float values[BATCH], track_number_text texts[BATCH]) {
    if (HAS_WIDE_VECTORS)
        format_floats_wide(values, texts);
    else
        format_floats(values, texts);
}
