/* What the kernels on words share. A kernel file defines WORD_BITS, as 32 or 64, before it includes this. */
#ifndef WEFT_ALGORITHMS_KERNELS_WORDS_H
#define WEFT_ALGORITHMS_KERNELS_WORDS_H

#include <weft/kernel.h>

#include "algorithms/plans.h"

#if WORD_BITS == 32
typedef uint32_t word;
typedef int32_t signed_word;
typedef float real;
#define FOR_WORD(name) name##_32
#define real_of weft_float_from_bits
#define word_of weft_float_bits
#else
typedef uint64_t word;
typedef int64_t signed_word;
typedef double real;
#define FOR_WORD(name) name##_64
#define real_of weft_double_from_bits
#define word_of weft_double_bits
#endif

#define WORD_KERNEL(name, lanes, shared_type) NAMED_KERNEL(FOR_WORD(name), lanes, shared_type)
#define NAMED_KERNEL(name, lanes, shared_type) WEFT_KERNEL_WITH(name, block, arg, lanes, shared_type, shared)
#define ARGUMENTS_OF(name) WEFT_DETAIL_JOIN(FOR_WORD(name), _arguments)

#if defined(WEFT_TARGET_SERIAL) || defined(WEFT_TARGET_THREADS)
#define LANES_ARE_A_LOOP 1
#else
#define LANES_ARE_A_LOOP 0
#endif

/* An element of an array of words, or of one of bytes, which go to the kernels for 32 bits. */
WEFT_FUNCTION word word_at(const WEFT_GLOBAL void *numbers, bool are_bytes, uint64_t index) {
    return WORD_BITS == 32 && are_bytes ? ((const WEFT_GLOBAL uint8_t *)numbers)[index]
                                        : ((const WEFT_GLOBAL word *)numbers)[index];
}

WEFT_FUNCTION word flip_if_negative(weft_order order, word bits) {
    return bits ^ ((word)((signed_word)bits >> (WORD_BITS - 1)) & (word)order.negative_flip);
}

WEFT_FUNCTION word rank_of(weft_order order, word bits) {
    return flip_if_negative(order, bits) ^ (word)order.flip;
}

WEFT_FUNCTION word bits_of_rank(weft_order order, word rank) {
    return flip_if_negative(order, rank ^ (word)order.flip);
}

WEFT_FUNCTION word place_of(weft_order order, word bits) {
    return rank_of(order, bits) - (word)order.low;
}

WEFT_FUNCTION word bits_of_place(weft_order order, word place) {
    return bits_of_rank(order, place + (word)order.low);
}

WEFT_FUNCTION uint32_t digit_mask(uint32_t shift, uint32_t key_bits) {
    return (1U << weft_min(key_bits - shift, (uint32_t)WEFT_DIGIT_BITS)) - 1;
}

WEFT_FUNCTION word identity_of(uint32_t fold) {
    return fold == WEFT_FOLD_LEAST ? ~(word)0 : 0;
}

WEFT_FUNCTION word combine(uint32_t fold, word left, word right) {
    if (fold == WEFT_FOLD_REAL_SUM)
        return word_of(real_of(left) + real_of(right));
    return fold == WEFT_FOLD_LEAST ? weft_min(left, right) : left + right;
}

/* How many of the `piece` elements from `first` lie before `end`. */
WEFT_FUNCTION int32_t part_before(uint64_t end, uint64_t first, int32_t piece) {
    return first >= end ? 0 : (int32_t)weft_min(end - first, (uint64_t)piece);
}

typedef struct stretch {
    uint64_t first, end;
} stretch;

/* Strips are equal shares of the length, cut at cache lines. */
WEFT_FUNCTION stretch strip_of(uint64_t length, uint64_t strip, uint64_t strips) {
    const uint64_t each = weft_pieces_in(length, 16 * strips) * 16;
    const stretch range = {weft_min(strip * each, length), weft_min((strip + 1) * each, length)};
    return range;
}

WEFT_FUNCTION stretch strip_of_block(weft_block block, uint64_t length) {
    return strip_of(length, weft_block_index(block), weft_block_count(block));
}

WEFT_FUNCTION bool is_last_block(weft_block block) {
    return weft_block_index(block) + 1 == weft_block_count(block);
}

/* Collectives count in 32 bits, so longer stretches go to them in parts. */
enum { COLLECTIVE_LIMIT = 1 << 30 };

#endif
