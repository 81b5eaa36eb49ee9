/* The bit operations at each width. */
#ifndef WEFT_DETAIL_BITS_H
#define WEFT_DETAIL_BITS_H

#include WEFT_DETAIL_TARGET_HEADER(bits.h)
#include WEFT_DETAIL_TARGET_HEADER(overloads.h)

/* Calls the function of the word's width. OpenCL has no function pointers, so both calls are written out. */
#define WEFT_DETAIL_ON_WORD(function, word)                                      \
    WEFT_DETAIL_CHOOSE(sizeof((word) + 0) == 8, function##_64((uint64_t)(word)), \
                       function##_32((uint32_t)(word)))
#define WEFT_DETAIL_ON_WORD_AND(function, word, other)                                  \
    WEFT_DETAIL_CHOOSE(sizeof((word) + 0) == 8, function##_64((uint64_t)(word), other), \
                       function##_32((uint32_t)(word), other))

#define WEFT_DETAIL_DEFINE_BITS(width)                                                                  \
    WEFT_FUNCTION int weft_detail_count_ones_##width(uint##width##_t word) {                            \
        return (int)WEFT_DETAIL_ONES_##width(word);                                                     \
    }                                                                                                   \
    WEFT_FUNCTION int weft_detail_leading_zeros_##width(uint##width##_t word) {                         \
        return (int)WEFT_DETAIL_LEADING_##width(word);                                                  \
    }                                                                                                   \
    WEFT_FUNCTION int weft_detail_trailing_zeros_##width(uint##width##_t word) {                        \
        return (int)WEFT_DETAIL_TRAILING_##width(word);                                                 \
    }                                                                                                   \
    WEFT_FUNCTION uint##width##_t weft_detail_rotate_left_##width(uint##width##_t word, int distance) { \
        return word << ((uint32_t)distance % (width)) | word >> ((0U - (uint32_t)distance) % (width));  \
    }

WEFT_DETAIL_DEFINE_BITS(32)
WEFT_DETAIL_DEFINE_BITS(64)

WEFT_FUNCTION uint32_t weft_detail_reverse_bits_32(uint32_t word) {
#ifdef WEFT_DETAIL_REVERSE_32
    return WEFT_DETAIL_REVERSE_32(word);
#else
    word = (word & 0x55555555U) << 1 | (word >> 1 & 0x55555555U);
    word = (word & 0x33333333U) << 2 | (word >> 2 & 0x33333333U);
    word = (word & 0x0f0f0f0fU) << 4 | (word >> 4 & 0x0f0f0f0fU);
    word = (word & 0x00ff00ffU) << 8 | (word >> 8 & 0x00ff00ffU);
    return word << 16 | word >> 16;
#endif
}

WEFT_FUNCTION uint64_t weft_detail_reverse_bits_64(uint64_t word) {
    return (uint64_t)weft_detail_reverse_bits_32((uint32_t)word) << 32 |
           weft_detail_reverse_bits_32((uint32_t)(word >> 32));
}

WEFT_FUNCTION uint32_t weft_detail_multiply_high_32(uint32_t left, uint64_t right) {
    return (uint32_t)((uint64_t)left * (uint32_t)right >> 32);
}

WEFT_FUNCTION uint64_t weft_detail_multiply_high_64(uint64_t left, uint64_t right) {
    return WEFT_DETAIL_HIGH_64(left, right);
}

#endif
