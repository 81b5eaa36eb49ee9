/* What kernels tell an OpenCL compiler. */
#ifndef WEFT_DETAIL_OPENCL_HINTS_H
#define WEFT_DETAIL_OPENCL_HINTS_H

#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_UNROLL_BY(steps) WEFT_DETAIL_PRAGMA(unroll(steps))
#define WEFT_DETAIL_PRAGMA(...) _Pragma(WEFT_DETAIL_TEXT(__VA_ARGS__))

#define WEFT_IN_CONSTANT __constant

/* WEFT_DETAIL_PICK, for a function that exists only for float and double. */
#define WEFT_DETAIL_PICK_REAL(function, value) function

/* A static assertion that is an expression. */
#define WEFT_DETAIL_REQUIRE(condition, message) \
    ({                                          \
        _Static_assert(condition, message);     \
        (void)0;                                \
    })

#endif
