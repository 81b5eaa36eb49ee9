/* Reducing a float angle of any size, by Payne and Hanek's method. */

/* The word that holds bit `position` of five in a row. Masks vectorise better than a table. */
WEFT_FUNCTION uint32_t weft_math_word_at(int32_t position, uint32_t first, uint32_t second, uint32_t third,
                                         uint32_t fourth, uint32_t fifth) {
    return first ^ ((uint32_t)((31 - position) >> 31) & (first ^ second)) ^
           ((uint32_t)((63 - position) >> 31) & (second ^ third)) ^
           ((uint32_t)((95 - position) >> 31) & (third ^ fourth)) ^
           ((uint32_t)((127 - position) >> 31) & (fourth ^ fifth));
}

WEFT_FUNCTION uint32_t weft_math_shift_in(uint32_t high, uint32_t low, uint32_t distance) {
    return high << distance | low >> 1 >> (31 - distance);
}

/* magnitude * 2 / pi modulo 4, with 62 bits after the point, from the 96 bits of 2 / pi that bear on it. */
WEFT_FUNCTION uint64_t weft_math_exact_quarters(float magnitude) {
    const uint32_t bits = weft_float_bits(magnitude), significand = (bits & 0x7FFFFFU) | 0x800000U;
    const int32_t position = (int32_t)(bits >> 23) - 120;
    const uint32_t distance = (uint32_t)position & 31;
    const uint32_t first = weft_math_word_at(position, 0, 0xA2F9836EU, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U);
    const uint32_t second =
        weft_math_word_at(position, 0xA2F9836EU, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U);
    const uint32_t third =
        weft_math_word_at(position, 0x4E441529U, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U, 0x3C439041U);
    const uint32_t fourth =
        weft_math_word_at(position, 0xFC2757D1U, 0xF534DDC0U, 0xDB629599U, 0x3C439041U, 0xFE5163ABU);
    return ((uint64_t)(significand * weft_math_shift_in(first, second, distance)) << 32) +
           (uint64_t)significand * weft_math_shift_in(second, third, distance) +
           ((uint64_t)significand * weft_math_shift_in(third, fourth, distance) >> 32);
}

WEFT_FUNCTION weft_math_angle_float weft_math_reduce_large_float(float magnitude) {
    const uint64_t quarters = weft_math_exact_quarters(magnitude);
    const uint32_t high = (uint32_t)(quarters >> 32), low = (uint32_t)quarters;
    return weft_math_angle_of_fraction_float((high + 0x20000000U) >> 30,
                                             (float)((int32_t)(high << 2) >> 8) * 0x1p-24F,
                                             (float)(int32_t)((high & 63) << 18 | low >> 14) * 0x1p-48F,
                                             (float)(int32_t)(low & 0x3FFFU) * 0x1p-62F, magnitude);
}

WEFT_FUNCTION weft_math_angle_float weft_math_reduce_float(float magnitude) {
    weft_math_angle_float angle = weft_math_reduce_small_float(magnitude);
#ifndef WEFT_FAST_MATH
    /* A loop that is vectorised works out both and picks. Any other, and a GPU's lanes, skip the long way. */
    const bool is_large = magnitude >= 65536.0F;
    if (is_large) {
        const weft_math_angle_float large = weft_math_reduce_large_float(magnitude);
        angle.quarters ^= (angle.quarters ^ large.quarters) & (0U - (uint32_t)is_large);
        angle.rest.high = weft_math_choose_float(is_large, large.rest.high, angle.rest.high);
        angle.rest.low = weft_math_choose_float(is_large, large.rest.low, angle.rest.low);
    }
#endif
    return angle;
}
