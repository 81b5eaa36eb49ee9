/* What kernels tell a C compiler. */
#ifndef WEFT_DETAIL_CPU_HINTS_H
#define WEFT_DETAIL_CPU_HINTS_H

/* With a sanitizer's checks in a loop's condition, gcc drops the request with a warning that cannot be turned
 * off. */
#if defined(WEFT_TARGET_CHECK) || defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define WEFT_UNROLL
#define WEFT_UNROLL_BY(steps)
#elif defined(__clang__)
#define WEFT_UNROLL _Pragma("clang loop unroll(full)")
#define WEFT_UNROLL_BY(steps) WEFT_DETAIL_PRAGMA(clang loop unroll_count(steps))
#else
#define WEFT_UNROLL _Pragma("GCC unroll 256")
#define WEFT_UNROLL_BY(steps) WEFT_DETAIL_PRAGMA(GCC unroll steps)
#endif
#define WEFT_DETAIL_PRAGMA(...) _Pragma(WEFT_DETAIL_TEXT(__VA_ARGS__))

#define WEFT_IN_CONSTANT const

/* WEFT_DETAIL_PICK, for a function that exists only for float and double. */
#define WEFT_DETAIL_PICK_REAL(function, value) \
    _Generic((value), float : function##_float, double : function##_double)

/* A static assertion that is an expression. */
#define WEFT_DETAIL_REQUIRE(condition, message) \
    ((void)sizeof(struct {                      \
        _Static_assert(condition, message);     \
        char weft_unused;                       \
    }))

#endif
