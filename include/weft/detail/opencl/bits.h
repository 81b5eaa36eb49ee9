/* The bit operations that OpenCL C has built in. */
#ifndef WEFT_DETAIL_OPENCL_BITS_H
#define WEFT_DETAIL_OPENCL_BITS_H

#define WEFT_DETAIL_ONES_32(word) popcount(word)
#define WEFT_DETAIL_ONES_64(word) popcount(word)
#define WEFT_DETAIL_LEADING_32(word) clz(word)
#define WEFT_DETAIL_LEADING_64(word) clz(word)
#define WEFT_DETAIL_TRAILING_32(word) popcount(~(word) & ((word)-1))
#define WEFT_DETAIL_TRAILING_64(word) popcount(~(word) & ((word)-1))
#define WEFT_DETAIL_HIGH_64(left, right) mul_hi(left, right)

#endif
