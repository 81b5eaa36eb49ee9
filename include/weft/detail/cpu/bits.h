/* The bit operations that the C compiler has built in. */
#ifndef WEFT_DETAIL_CPU_BITS_H
#define WEFT_DETAIL_CPU_BITS_H

#define WEFT_DETAIL_ONES_32(word) __builtin_popcount(word)
#define WEFT_DETAIL_ONES_64(word) __builtin_popcountll(word)
#define WEFT_DETAIL_LEADING_32(word) ((word) ? __builtin_clz(word) : 32)
#define WEFT_DETAIL_LEADING_64(word) ((word) ? __builtin_clzll(word) : 64)
#define WEFT_DETAIL_TRAILING_32(word) ((word) ? __builtin_ctz(word) : 32)
#define WEFT_DETAIL_TRAILING_64(word) ((word) ? __builtin_ctzll(word) : 64)
#define WEFT_DETAIL_HIGH_64(left, right) (uint64_t)(__extension__((unsigned __int128)(left) * (right) >> 64))

#endif
