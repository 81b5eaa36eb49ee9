/**
 * IEEE double arithmetic in integers, for devices that have no double. Each operation rounds to nearest even,
 * and so gives a double's bits. There are no infinities, NaNs or negative zeros, and no limits on the
 * exponent, none of which matters for sums and products of a few floats.
 */
#ifndef TRACK_SOFT_DOUBLE_H
#define TRACK_SOFT_DOUBLE_H

#include <weft/kernel.h>

/* The value is digits * 2^exponent. Unless it is zero, `digits` has exactly 53 bits. */
typedef struct soft_double {
    uint64_t digits;
    int32_t exponent, is_negative;
} soft_double;

/* Drops from 1 to 63 bits. */
WEFT_FUNCTION uint64_t soft_shift_to_even(uint64_t digits, int32_t dropped) {
    const uint64_t half_unit = (uint64_t)1 << (dropped - 1), rest = digits & (2 * half_unit - 1),
                   kept = digits >> dropped;
    return kept + (rest + (kept & 1) > half_unit);
}

/* If the exact value has more bits than `digits`, the lowest of `digits` must be set. */
WEFT_FUNCTION soft_double soft_rounded(uint64_t digits, int32_t exponent, int32_t is_negative) {
    const int32_t spare = digits ? (int32_t)weft_leading_zeros(digits) : 0;
    const uint64_t kept = soft_shift_to_even(digits << spare, 11);
    const int32_t carry = (int32_t)(kept >> 53);
    const soft_double rounded = {kept >> carry, exponent - spare + 11 + carry, digits ? is_negative : 0};
    return rounded;
}

WEFT_FUNCTION soft_double soft_from_float(float value) {
    const uint32_t bits = weft_float_bits(value), fraction = bits & 0x7FFFFF;
    const int32_t biased = (int32_t)(bits >> 23 & 0xFF);
    return soft_rounded(biased ? fraction | 0x800000 : fraction, (biased ? biased : 1) - 150,
                        (int32_t)(bits >> 31));
}

WEFT_FUNCTION float soft_to_float(soft_double value) {
    const int32_t biased = value.exponent + 52 + 127, lost_to_subnormal = biased < 1 ? 1 - biased : 0;
    const uint32_t sign = (uint32_t)value.is_negative << 31;
    if (value.digits == 0 || lost_to_subnormal > 25)
        return weft_float_from_bits(sign);
    if (biased > 254)
        return weft_float_from_bits(sign | 0x7F800000);
    /* The leading bit, and any carry from the rounding, add to the exponent. */
    const uint32_t digits = (uint32_t)soft_shift_to_even(value.digits, 29 + lost_to_subnormal);
    return weft_float_from_bits(sign | (((uint32_t)(biased + lost_to_subnormal - 1) << 23) + digits));
}

WEFT_FUNCTION soft_double soft_add(soft_double first, soft_double second) {
    if (first.digits == 0 || second.digits == 0)
        return first.digits ? first : second;
    const bool is_first_larger =
        first.exponent != second.exponent ? first.exponent > second.exponent : first.digits > second.digits;
    const soft_double larger = is_first_larger ? first : second, smaller = is_first_larger ? second : first;
    const int32_t gap = weft_min(larger.exponent - smaller.exponent, 63);
    const uint64_t whole = smaller.digits << 10, shifted = whole >> gap;
    const uint64_t addend = shifted | (shifted << gap != whole), base = larger.digits << 10;
    return soft_rounded(larger.is_negative == smaller.is_negative ? base + addend : base - addend,
                        larger.exponent - 10, larger.is_negative);
}

WEFT_FUNCTION soft_double soft_multiply(soft_double first, soft_double second) {
    const uint64_t first_high = first.digits >> 21, first_low = (uint32_t)(first.digits << 11);
    const uint64_t second_high = second.digits >> 21, second_low = (uint32_t)(second.digits << 11);
    const uint64_t low = first_low * second_low, one_cross = first_high * second_low + (low >> 32);
    const uint64_t other_cross = first_low * second_high + (uint32_t)one_cross;
    const uint64_t high = first_high * second_high + (one_cross >> 32) + (other_cross >> 32);
    return soft_rounded(high | ((uint32_t)(low | other_cross) != 0), first.exponent + second.exponent + 42,
                        first.is_negative != second.is_negative);
}

/* Long division of 2^112, ten bits at a time. The value must not be zero. */
WEFT_FUNCTION soft_double soft_reciprocal(soft_double value) {
    uint64_t quotient = 0, remainder = (uint64_t)1 << 52;
    for (int32_t step = 0; step < 6; step++) {
        const uint64_t part = (remainder << 10) / value.digits;
        quotient = (quotient << 10) + part;
        remainder = (remainder << 10) - part * value.digits;
    }
    return soft_rounded(quotient | (remainder != 0), -112 - value.exponent, value.is_negative);
}

#endif
