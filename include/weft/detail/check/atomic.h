/* On the check device the library sees each atomic and fence before the CPU's form of it runs. */
#ifndef WEFT_DETAIL_CHECK_ATOMIC_H
#define WEFT_DETAIL_CHECK_ATOMIC_H

#include "../cpu/atomic_functions.h"

WEFT_FUNCTION unsigned weft_detail_access(int scope, int order) {
    const bool both = order == WEFT_ACQ_REL || order == WEFT_SEQ_CST;
    return (both || order == WEFT_ACQUIRE ? WEFT_CHECK_ACQUIRES : 0U) |
           (both || order == WEFT_RELEASE ? WEFT_CHECK_RELEASES : 0U) |
           (scope >= WEFT_GRID ? WEFT_CHECK_REACHES_GRID : 0U) |
           (scope >= WEFT_DEVICE ? WEFT_CHECK_REACHES_DEVICE : 0U);
}

#define WEFT_DETAIL_WATCHED(pointer, scope, order, writes)                                                   \
    ((__typeof__(&*(pointer)))weft_detail_check_atomic(pointer, weft_detail_access(scope, order) | (writes), \
                                                       WEFT_DETAIL_HERE))

#define WEFT_DETAIL_TARGET_LOAD(pointer, scope, order) \
    WEFT_DETAIL_CPU_LOAD(WEFT_DETAIL_WATCHED(pointer, scope, order, 0U), scope, order)
#define WEFT_DETAIL_TARGET_STORE(pointer, value, scope, order) \
    WEFT_DETAIL_CPU_STORE(WEFT_DETAIL_WATCHED(pointer, scope, order, WEFT_CHECK_WRITES), value, scope, order)
#define WEFT_DETAIL_TARGET_UPDATE(function, pointer, value, scope, order)                                  \
    WEFT_DETAIL_CPU_UPDATE(function, WEFT_DETAIL_WATCHED(pointer, scope, order, WEFT_CHECK_WRITES), value, \
                           scope, order)
#define WEFT_DETAIL_TARGET_COMPARE_EXCHANGE(pointer, expected, desired, scope, order)               \
    WEFT_DETAIL_CPU_COMPARE_EXCHANGE(WEFT_DETAIL_WATCHED(pointer, scope, order, WEFT_CHECK_WRITES), \
                                     expected, desired, scope, order)
#define WEFT_DETAIL_TARGET_FENCE(scope, order)                                                 \
    ((void)weft_detail_check_atomic(NULL, weft_detail_access(scope, order), WEFT_DETAIL_HERE), \
     WEFT_DETAIL_CPU_FENCE(scope, order))

#endif
