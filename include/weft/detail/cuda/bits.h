/* The bit operations that a CUDA device has instructions for. */
#ifndef WEFT_DETAIL_CUDA_BITS_H
#define WEFT_DETAIL_CUDA_BITS_H

#define WEFT_DETAIL_ONES_32(word) __popc(word)
#define WEFT_DETAIL_ONES_64(word) __popcll(word)
#define WEFT_DETAIL_LEADING_32(word) __clz((int)(word))
#define WEFT_DETAIL_LEADING_64(word) __clzll((long long)(word))
#define WEFT_DETAIL_TRAILING_32(word) __clz((int)__brev(word))
#define WEFT_DETAIL_TRAILING_64(word) __clzll((long long)__brevll(word))
#define WEFT_DETAIL_REVERSE_32(word) __brev(word)
#define WEFT_DETAIL_HIGH_64(left, right) __umul64hi(left, right)

#endif
