/* Reducing a double angle of any size, by Payne and Hanek's method. */

/* The bits of 2 / pi, after one word of zeros that stands before the point. */
WEFT_CONSTANT uint64_t weft_math_two_over_pi[] = {0,
                                                  0xA2F9836E4E441529U,
                                                  0xFC2757D1F534DDC0U,
                                                  0xDB6295993C439041U,
                                                  0xFE5163ABDEBBC561U,
                                                  0xB7246E3A424DD2E0U,
                                                  0x06492EEA09D1921CU,
                                                  0xFE1DEB1CB129A73EU,
                                                  0xE88235F52EBB4484U,
                                                  0xE99C7026B45F7E41U,
                                                  0x3991D639835339F4U,
                                                  0x9C845F8BBDF9283BU,
                                                  0x1FF897FFDE05980FU,
                                                  0xEF2F118B5A0A6D1FU,
                                                  0x6D367ECF27CB09B7U,
                                                  0x4F463F669E5FEA2DU,
                                                  0x7527BAC7EBE5F17BU,
                                                  0x3D0739F78A5292EAU,
                                                  0x6BFB5FB11F8D5D08U,
                                                  0x56033046FC7B6BABU};

WEFT_FUNCTION uint64_t weft_math_two_over_pi_from(uint32_t position) {
    const uint32_t word = position / 64, distance = position % 64;
    return weft_math_two_over_pi[word] << distance | weft_math_two_over_pi[word + 1] >> 1 >> (63 - distance);
}

/* Finds magnitude * 2 / pi modulo 4, with 126 bits after the point, from the 192 bits of 2 / pi that bear on
 * it. */
WEFT_FUNCTION weft_math_angle_double weft_math_reduce_large_double(double magnitude) {
    const uint64_t bits = weft_double_bits(magnitude),
                   significand = (bits & 0xFFFFFFFFFFFFFU) | 0x10000000000000U;
    const uint32_t position = (uint32_t)(bits >> 52) - 1013;
    const uint64_t second = weft_math_two_over_pi_from(position + 64), of_second = significand * second;
    const uint64_t low =
        of_second + weft_detail_multiply_high_64(significand, weft_math_two_over_pi_from(position + 128));
    const uint64_t high = significand * weft_math_two_over_pi_from(position) +
                          weft_detail_multiply_high_64(significand, second) + (low < of_second);
    return weft_math_angle_of_fraction_double((high + 0x2000000000000000U) >> 62,
                                              (double)((int64_t)(high << 2) >> 11) * 0x1p-53,
                                              (double)(int64_t)((high & 0x1FFU) << 44 | low >> 20) * 0x1p-106,
                                              (double)(int64_t)(low & 0xFFFFFU) * 0x1p-126, magnitude);
}

/* The branch keeps a lane loop from vectorising, but a vector that worked out both ways would be slower
 * still. */
WEFT_FUNCTION weft_math_angle_double weft_math_reduce_double(double magnitude) {
#ifndef WEFT_FAST_MATH
    if (magnitude >= 0x1p30)
        return weft_math_reduce_large_double(magnitude);
#endif
    return weft_math_reduce_small_double(magnitude);
}
