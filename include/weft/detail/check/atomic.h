/* On the check device the library sees each atomic and fence before the CPU's form of it runs. */
#ifndef WEFT_DETAIL_CHECK_ATOMIC_H
#define WEFT_DETAIL_CHECK_ATOMIC_H

#ifdef WEFT_DETAIL_CHECK_IS_WATCHED
/* The library has been told of the atomic, and must not be told of the loads and stores that make it up. */
#define WEFT_DETAIL_ATOMIC_FUNCTION static __attribute__((noinline, unused, no_sanitize("thread")))
#endif
#include "../cpu/atomic_functions.h"

WEFT_FUNCTION unsigned weft_detail_access(int scope, int order) {
    const bool both = order == WEFT_ACQ_REL || order == WEFT_SEQ_CST;
    return (both || order == WEFT_ACQUIRE ? WEFT_CHECK_ACQUIRES : 0U) |
           (both || order == WEFT_RELEASE ? WEFT_CHECK_RELEASES : 0U) |
           (scope >= WEFT_GRID ? WEFT_CHECK_REACHES_GRID : 0U) |
           (scope >= WEFT_DEVICE ? WEFT_CHECK_REACHES_DEVICE : 0U) |
           (scope >= WEFT_SYSTEM ? WEFT_CHECK_REACHES_SYSTEM : 0U);
}

/*
 * Evaluates the operands, tells the library, and then does OPERATION(argument, variable, operands, scope,
 * order). The operands come first because what they load is part of what a release publishes. They may hold
 * atomics themselves, so the locals are numbered.
 */
#define WEFT_DETAIL_ANNOUNCE(...) WEFT_DETAIL_ANNOUNCE_NUMBERED(__COUNTER__, __VA_ARGS__)
#define WEFT_DETAIL_ANNOUNCE_NUMBERED(number, ...)                      \
    WEFT_DETAIL_ANNOUNCE_WITH(WEFT_DETAIL_JOIN(weft_variable_, number), \
                              WEFT_DETAIL_JOIN(weft_operands_, number), __VA_ARGS__)
#define WEFT_DETAIL_ANNOUNCE_WITH(variable, operands, OPERATION, argument, pointer, first, second, scope, \
                                  order, flags)                                                           \
    (__extension__({                                                                                      \
        __auto_type const variable = &*(pointer);                                                         \
        __attribute__((unused)) const __typeof__(*variable + 0) operands[2] = {first, second};            \
        weft_detail_check_sized_atomic(variable, sizeof *variable,                                        \
                                       weft_detail_access(scope, order) | (flags), WEFT_DETAIL_HERE);     \
        OPERATION(argument, variable, operands, scope, order);                                            \
    }))

#define WEFT_DETAIL_DO_LOAD(unused, variable, operands, scope, order) \
    WEFT_DETAIL_CPU_LOAD(variable, scope, order)
#define WEFT_DETAIL_DO_STORE(unused, variable, operands, scope, order) \
    WEFT_DETAIL_CPU_STORE(variable, (operands)[0], scope, order)
#define WEFT_DETAIL_DO_UPDATE(function, variable, operands, scope, order) \
    WEFT_DETAIL_CPU_UPDATE(function, variable, (operands)[0], scope, order)
#define WEFT_DETAIL_DO_COMPARE_EXCHANGE(unused, variable, operands, scope, order) \
    WEFT_DETAIL_CPU_COMPARE_EXCHANGE(variable, (operands)[0], (operands)[1], scope, order)

#define WEFT_DETAIL_UPDATE_FLAGS(function)  \
    (WEFT_CHECK_READS | WEFT_CHECK_WRITES | \
     (__builtin_strcmp(#function, "weft_fetch_exchange") == 0 ? WEFT_CHECK_REPLACES : 0))

#define WEFT_DETAIL_TARGET_LOAD(pointer, scope, order) \
    WEFT_DETAIL_ANNOUNCE(WEFT_DETAIL_DO_LOAD, ~, pointer, 0, 0, scope, order, WEFT_CHECK_READS)
#define WEFT_DETAIL_TARGET_STORE(pointer, value, scope, order) \
    WEFT_DETAIL_ANNOUNCE(WEFT_DETAIL_DO_STORE, ~, pointer, value, 0, scope, order, WEFT_CHECK_WRITES)
#define WEFT_DETAIL_TARGET_UPDATE(function, pointer, value, scope, order)                  \
    WEFT_DETAIL_ANNOUNCE(WEFT_DETAIL_DO_UPDATE, function, pointer, value, 0, scope, order, \
                         WEFT_DETAIL_UPDATE_FLAGS(function))
#define WEFT_DETAIL_TARGET_COMPARE_EXCHANGE(pointer, expected, desired, scope, order)                  \
    WEFT_DETAIL_ANNOUNCE(WEFT_DETAIL_DO_COMPARE_EXCHANGE, ~, pointer, expected, desired, scope, order, \
                         WEFT_CHECK_READS | WEFT_CHECK_WRITES)
#define WEFT_DETAIL_TARGET_FENCE(scope, order)                                                    \
    (weft_detail_check_sized_atomic(NULL, 0, weft_detail_access(scope, order), WEFT_DETAIL_HERE), \
     WEFT_DETAIL_CPU_FENCE(scope, order))

#endif
