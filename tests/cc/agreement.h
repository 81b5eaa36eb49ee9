/* Kernels with names and types that the compilers of different targets might read differently. */
#ifndef WEFT_TESTS_CC_AGREEMENT_H
#define WEFT_TESTS_CC_AGREEMENT_H

#include <weft/launch.h>

#ifndef SMALL_TYPE
#define SMALL_TYPE int32_t
#endif

typedef struct mixture {
    char letter;
    long long wide;
    bool flag;
} mixture;

#define DOT(VALUE, POINTER, VIEW) \
    POINTER(int64_t, out)         \
    VALUE(int32_t, length)        \
    VALUE(int32_t, length_)
WEFT_DECLARE_KERNEL(dot, DOT);

#define LOCAL(VALUE, POINTER, VIEW) \
    POINTER(int64_t, out)           \
    VALUE(mixture, mix)             \
    VALUE(SMALL_TYPE, small)
WEFT_DECLARE_KERNEL(local, LOCAL);

#if WEFT_DETAIL_HAS_HOST_API
/* Launches `local` from code in which SMALL_TYPE is narrower, though the arguments' size is the same. */
weft_status launch_with_other_layout(weft_queue *queue);
#endif

#endif
