/* The bit operations at each width. */
#ifndef WEFT_DETAIL_BITS_H
#define WEFT_DETAIL_BITS_H

#if defined(WEFT_TARGET_CUDA)

#define WEFT_DETAIL_ONES_32(word) __popc(word)
#define WEFT_DETAIL_ONES_64(word) __popcll(word)
#define WEFT_DETAIL_LEADING_32(word) __clz((int)(word))
#define WEFT_DETAIL_LEADING_64(word) __clzll((long long)(word))
#define WEFT_DETAIL_TRAILING_32(word) __clz((int)__brev(word))
#define WEFT_DETAIL_TRAILING_64(word) __clzll((long long)__brevll(word))
#define WEFT_DETAIL_REVERSE_32(word) __brev(word)
#define WEFT_DETAIL_HIGH_64(left, right) __umul64hi(left, right)

#elif defined(WEFT_TARGET_OPENCL)

#define WEFT_DETAIL_ONES_32(word) popcount(word)
#define WEFT_DETAIL_ONES_64(word) popcount(word)
#define WEFT_DETAIL_LEADING_32(word) clz(word)
#define WEFT_DETAIL_LEADING_64(word) clz(word)
#define WEFT_DETAIL_TRAILING_32(word) popcount(~(word) & ((word)-1))
#define WEFT_DETAIL_TRAILING_64(word) popcount(~(word) & ((word)-1))
#define WEFT_DETAIL_HIGH_64(left, right) mul_hi(left, right)

#else

#define WEFT_DETAIL_ONES_32(word) __builtin_popcount(word)
#define WEFT_DETAIL_ONES_64(word) __builtin_popcountll(word)
#define WEFT_DETAIL_LEADING_32(word) ((word) ? __builtin_clz(word) : 32)
#define WEFT_DETAIL_LEADING_64(word) ((word) ? __builtin_clzll(word) : 64)
#define WEFT_DETAIL_TRAILING_32(word) ((word) ? __builtin_ctz(word) : 32)
#define WEFT_DETAIL_TRAILING_64(word) ((word) ? __builtin_ctzll(word) : 64)
#define WEFT_DETAIL_HIGH_64(left, right) (uint64_t)(__extension__((unsigned __int128)(left) * (right) >> 64))

#endif

/* Calls the function of the word's width. OpenCL has no function pointers, so both calls are written out. */
#ifdef WEFT_TARGET_CUDA
template <bool wide, typename Wide, typename Narrow>
WEFT_FUNCTION auto weft_detail_choose(Wide if_wide, Narrow if_narrow) {
    if constexpr (wide)
        return if_wide();
    else
        return if_narrow();
}
#define WEFT_DETAIL_CHOOSE(wide, if_wide, if_narrow) \
    (weft_detail_choose<(wide)>([&] { return if_wide; }, [&] { return if_narrow; }))
#else
#define WEFT_DETAIL_CHOOSE __builtin_choose_expr
#endif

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
