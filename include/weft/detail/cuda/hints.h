/* What kernels tell CUDA's compiler. */
#ifndef WEFT_DETAIL_CUDA_HINTS_H
#define WEFT_DETAIL_CUDA_HINTS_H

#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_UNROLL_BY(steps) WEFT_DETAIL_PRAGMA(unroll(steps))
#define WEFT_DETAIL_PRAGMA(...) _Pragma(WEFT_DETAIL_TEXT(__VA_ARGS__))

#define WEFT_IN_CONSTANT const

/* WEFT_DETAIL_PICK, for a function that exists only for float and double. */
#define WEFT_DETAIL_PICK_REAL(function, value) function

/* A static assertion that is an expression. A template cannot be given the message. */
template <bool holds> WEFT_FUNCTION void weft_detail_require() {
    static_assert(holds, "the sizes of the operands do not suit this operation");
}
#define WEFT_DETAIL_REQUIRE(condition, message) weft_detail_require<(condition)>()

#endif
