/** Bit operations for kernels, on 32- and 64-bit integers. The width is that of the argument's type. */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_BITS_H
#define WEFT_KERNEL_BITS_H

#include "../detail/bits.h"

/** These return an int. A word of 0 has as many leading and trailing zeros as it has bits. */
#define weft_count_ones(word) WEFT_DETAIL_ON_WORD(weft_detail_count_ones, word)
#define weft_leading_zeros(word) WEFT_DETAIL_ON_WORD(weft_detail_leading_zeros, word)
#define weft_trailing_zeros(word) WEFT_DETAIL_ON_WORD(weft_detail_trailing_zeros, word)

/** These return an unsigned word. A rotation's distance is taken modulo the width, and may be negative. */
#define weft_reverse_bits(word) WEFT_DETAIL_ON_WORD(weft_detail_reverse_bits, word)
#define weft_rotate_left(word, distance) WEFT_DETAIL_ON_WORD_AND(weft_detail_rotate_left, word, distance)

/** The upper half of the unsigned product, at the width of `left`. */
#define weft_multiply_high(left, right) WEFT_DETAIL_ON_WORD_AND(weft_detail_multiply_high, left, right)

#endif
