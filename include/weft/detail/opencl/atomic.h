/* Atomics and fences. The device's dialect gives those on integers, and the rest are built on them. */
#ifndef WEFT_DETAIL_OPENCL_ATOMIC_H
#define WEFT_DETAIL_OPENCL_ATOMIC_H

#define WEFT_DETAIL_IN_BOTH_SPACES(DEFINE, ...) DEFINE(__global, __VA_ARGS__) DEFINE(__local, __VA_ARGS__)
#define WEFT_DETAIL_EACH_SIGN(DEFINE, type) \
    WEFT_DETAIL_IN_BOTH_SPACES(DEFINE, type) WEFT_DETAIL_IN_BOTH_SPACES(DEFINE, u##type)

WEFT_FUNCTION int weft_detail_acquiring_half(int order) {
    return order == WEFT_RELEASE ? WEFT_RELAXED : order == WEFT_ACQ_REL ? WEFT_ACQUIRE : order;
}

/* For the dialects whose atomics are all relaxed: gives the `old` of a statement, with its order's fences. */
#define WEFT_DETAIL_FENCED(type, ...)                                       \
    type old;                                                               \
    weft_detail_fence(scope, order == WEFT_ACQUIRE ? WEFT_RELAXED : order); \
    __VA_ARGS__;                                                            \
    weft_detail_fence(scope, weft_detail_acquiring_half(order));            \
    return old

#define WEFT_DETAIL_INTEGER_SUBTRACT(space, type)                                                          \
    WEFT_DETAIL_OVERLOAD type weft_fetch_subtract(space type *pointer, type value, int scope, int order) { \
        return weft_fetch_add(pointer, (type)(0 - (ulong)value), scope, order);                            \
    }

/* Replaces the number `old` by `replacement`, an expression of it and of `value`. */
#define WEFT_DETAIL_UPDATE_BY_EXCHANGE(space, type, bits, name, replacement)                                 \
    WEFT_DETAIL_OVERLOAD type name(space type *pointer, type value, int scope, int order) {                  \
        bits seen = weft_load((space bits *)pointer, scope, WEFT_RELAXED);                                   \
        type old;                                                                                            \
        do {                                                                                                 \
            old = as_##type(seen);                                                                           \
            seen = weft_compare_exchange((space bits *)pointer, seen, as_##bits(replacement), scope, order); \
        } while (seen != as_##bits(old));                                                                    \
        return old;                                                                                          \
    }

#define WEFT_DETAIL_ADD_BY_EXCHANGE(space, type, bits) \
    WEFT_DETAIL_UPDATE_BY_EXCHANGE(space, type, bits, weft_fetch_add, old + value)

/* Whether `value` replaces `old`, when `low` is the one of them that has to be lower. */
#define WEFT_DETAIL_WINS(bits, low, high) \
    (value == value &&                    \
     (old != old || (low) < (high) || ((low) == (high) && as_##bits(low) < as_##bits(high))))

#define WEFT_DETAIL_FLOATING_ATOMICS(space, type, bits)                                                    \
    WEFT_DETAIL_OVERLOAD type weft_load(const space type *pointer, int scope, int order) {                 \
        return as_##type(weft_load((const space bits *)pointer, scope, order));                            \
    }                                                                                                      \
    WEFT_DETAIL_OVERLOAD void weft_store(space type *pointer, type value, int scope, int order) {          \
        weft_store((space bits *)pointer, as_##bits(value), scope, order);                                 \
    }                                                                                                      \
    WEFT_DETAIL_OVERLOAD type weft_compare_exchange(space type *pointer, type expected, type desired,      \
                                                    int scope, int order) {                                \
        return as_##type(weft_compare_exchange((space bits *)pointer, as_##bits(expected),                 \
                                               as_##bits(desired), scope, order));                         \
    }                                                                                                      \
    WEFT_DETAIL_OVERLOAD type weft_fetch_exchange(space type *pointer, type value, int scope, int order) { \
        return as_##type(weft_fetch_exchange((space bits *)pointer, as_##bits(value), scope, order));      \
    }                                                                                                      \
    WEFT_DETAIL_OVERLOAD type weft_fetch_subtract(space type *pointer, type value, int scope, int order) { \
        return weft_fetch_add(pointer, -value, scope, order);                                              \
    }                                                                                                      \
    WEFT_DETAIL_UPDATE_BY_EXCHANGE(space, type, bits, weft_fetch_min,                                      \
                                   WEFT_DETAIL_WINS(bits, value, old) ? value : old)                       \
    WEFT_DETAIL_UPDATE_BY_EXCHANGE(space, type, bits, weft_fetch_max,                                      \
                                   WEFT_DETAIL_WINS(bits, old, value) ? value : old)

/* The back end looks for these words in the compiler's log, and turns them into the reason for a refusal. */
#define WEFT_DETAIL_IF_DEVICE_CAN(bytes, scope, order, call)                              \
    ({                                                                                    \
        _Static_assert((bytes) <= WEFT_OPENCL_ATOMIC_BYTES, "weft_needs_64_bit_atomics"); \
        _Static_assert((scope) <= WEFT_OPENCL_WIDEST_SCOPE, "weft_needs_system_scope");   \
        _Static_assert((scope) <= WEFT_OPENCL_ORDERED_SCOPE || (order) == WEFT_RELAXED,   \
                       "weft_needs_ordered_atomics");                                     \
        call;                                                                             \
    })

#define WEFT_DETAIL_TARGET_LOAD(pointer, scope, order) \
    WEFT_DETAIL_IF_DEVICE_CAN(sizeof *(pointer), scope, order, weft_load(pointer, scope, order))
#define WEFT_DETAIL_TARGET_STORE(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_store, pointer, value, scope, order)
#define WEFT_DETAIL_TARGET_UPDATE(function, pointer, value, scope, order) \
    WEFT_DETAIL_IF_DEVICE_CAN(sizeof *(pointer), scope, order, function(pointer, value, scope, order))
#define WEFT_DETAIL_TARGET_COMPARE_EXCHANGE(pointer, expected, desired, scope, order) \
    WEFT_DETAIL_IF_DEVICE_CAN(sizeof *(pointer), scope, order,                        \
                              weft_compare_exchange(pointer, expected, desired, scope, order))
#define WEFT_DETAIL_TARGET_FENCE(scope, order) \
    WEFT_DETAIL_IF_DEVICE_CAN(0, scope, order, weft_detail_fence(scope, order))

/* NVIDIA has an instruction that adds a float or a double in global memory. */
/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
#include "atomic_nvidia.h"
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE if WEFT_OPENCL_ORDERED_SCOPE == WEFT_BLOCK
#include "atomic_relaxed.h"
WEFT_DETAIL_ON_DEVICE else
#include "atomic_standard.h"
WEFT_DETAIL_ON_DEVICE endif
WEFT_DETAIL_ADD_BY_EXCHANGE(__global, float, int)
WEFT_DETAIL_IF_64_BIT_ATOMICS
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_ADD_BY_EXCHANGE(__global, double, long)
WEFT_DETAIL_END_IF
WEFT_DETAIL_END_IF
WEFT_DETAIL_ON_DEVICE endif

WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_INTEGER_SUBTRACT, int)
WEFT_DETAIL_ADD_BY_EXCHANGE(__local, float, int)
WEFT_DETAIL_IN_BOTH_SPACES(WEFT_DETAIL_FLOATING_ATOMICS, float, int)

WEFT_DETAIL_IF_64_BIT_ATOMICS
WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_INTEGER_SUBTRACT, long)
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_ADD_BY_EXCHANGE(__local, double, long)
WEFT_DETAIL_IN_BOTH_SPACES(WEFT_DETAIL_FLOATING_ATOMICS, double, long)
WEFT_DETAIL_END_IF
WEFT_DETAIL_END_IF
/* clang-format on */

#endif
