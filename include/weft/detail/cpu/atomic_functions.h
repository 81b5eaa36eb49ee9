/* Atomics on a CPU. A scope that one thread covers is plain code; the others are the compiler's atomics. */
#ifndef WEFT_DETAIL_CPU_ATOMIC_FUNCTIONS_H
#define WEFT_DETAIL_CPU_ATOMIC_FUNCTIONS_H

#include <stdbool.h>
#include <stdint.h>

#ifndef WEFT_DETAIL_ATOMIC_FUNCTION
#define WEFT_DETAIL_ATOMIC_FUNCTION static inline __attribute__((always_inline, unused))
#endif

#ifdef WEFT_TARGET_SERIAL
#define WEFT_DETAIL_ONE_THREAD_COVERS(scope) ((scope) <= WEFT_GRID)
#else
#define WEFT_DETAIL_ONE_THREAD_COVERS(scope) ((scope) == WEFT_BLOCK)
#endif

/* Lane loops promise the vectoriser that lanes are independent, which an atomic makes false. This emits
 * nothing and keeps the loop scalar; unlike `volatile`, it lets a counter stay in a register. */
#define WEFT_DETAIL_KEEP_LANES_IN_ORDER() __asm__ volatile("")

WEFT_DETAIL_ATOMIC_FUNCTION int weft_native_order(int order) {
    switch (order) {
    case WEFT_RELAXED:
        return __ATOMIC_RELAXED;
    case WEFT_ACQUIRE:
        return __ATOMIC_ACQUIRE;
    case WEFT_RELEASE:
        return __ATOMIC_RELEASE;
    case WEFT_ACQ_REL:
        return __ATOMIC_ACQ_REL;
    default:
        return __ATOMIC_SEQ_CST;
    }
}

WEFT_DETAIL_ATOMIC_FUNCTION int weft_acquiring_half(int order) {
    if (order == WEFT_RELEASE) {
        return WEFT_RELAXED;
    }
    return order == WEFT_ACQ_REL ? WEFT_ACQUIRE : order;
}

#if defined(__SANITIZE_THREAD__)
#define WEFT_DETAIL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WEFT_DETAIL_THREAD_SANITIZER
#endif
#endif

#ifdef WEFT_DETAIL_THREAD_SANITIZER
/* ThreadSanitizer does not model fences, but it does model an update of one word that all fences share. */
__attribute__((weak)) int weft_fence_word;
#define WEFT_DETAIL_NATIVE_FENCE(order) ((void)__atomic_fetch_add(&weft_fence_word, 0, order))
#else
#define WEFT_DETAIL_NATIVE_FENCE(order) __atomic_thread_fence(order)
#endif

WEFT_DETAIL_ATOMIC_FUNCTION void weft_cpu_fence(int scope, int order) {
    if (order == WEFT_RELAXED) {
        return;
    }
    if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {
        WEFT_DETAIL_KEEP_LANES_IN_ORDER();
    } else {
        WEFT_DETAIL_NATIVE_FENCE(weft_native_order(order));
    }
}

#define WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(name, type, bits_type)                                           \
    WEFT_DETAIL_ATOMIC_FUNCTION bool weft_same_bits_##name(type left, type right) {                       \
        union {                                                                                           \
            type value;                                                                                   \
            bits_type bits;                                                                               \
        } first = {left}, second = {right};                                                               \
        return first.bits == second.bits;                                                                 \
    }                                                                                                     \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_load_##name(const type *pointer, int scope, int order) {        \
        type value;                                                                                       \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                       \
            weft_cpu_fence(scope, order);                                                                 \
            return *pointer;                                                                              \
        }                                                                                                 \
        __atomic_load(pointer, &value, weft_native_order(order));                                         \
        return value;                                                                                     \
    }                                                                                                     \
    WEFT_DETAIL_ATOMIC_FUNCTION void weft_store_##name(type *pointer, type value, int scope, int order) { \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                       \
            weft_cpu_fence(scope, order);                                                                 \
            *pointer = value;                                                                             \
        } else {                                                                                          \
            __atomic_store(pointer, &value, weft_native_order(order));                                    \
        }                                                                                                 \
    }                                                                                                     \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_exchange_##name(type *pointer, type value, int scope,     \
                                                                int order) {                              \
        type old;                                                                                         \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                       \
            WEFT_DETAIL_KEEP_LANES_IN_ORDER();                                                            \
            old = *pointer;                                                                               \
            *pointer = value;                                                                             \
        } else {                                                                                          \
            __atomic_exchange(pointer, &value, &old, weft_native_order(order));                           \
        }                                                                                                 \
        return old;                                                                                       \
    }                                                                                                     \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_compare_exchange_##name(type *pointer, type expected,           \
                                                                  type desired, int scope, int order) {   \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                       \
            WEFT_DETAIL_KEEP_LANES_IN_ORDER();                                                            \
            type old = *pointer;                                                                          \
            if (weft_same_bits_##name(old, expected)) {                                                   \
                *pointer = desired;                                                                       \
            }                                                                                             \
            return old;                                                                                   \
        }                                                                                                 \
        __atomic_compare_exchange(pointer, &expected, &desired, false, weft_native_order(order),          \
                                  weft_native_order(weft_acquiring_half(order)));                         \
        return expected;                                                                                  \
    }

/* An update that the CPU has no instruction for. `updated` is an expression of `old` and `value`. A relaxed
 * update that changes nothing is only a load, which spares a contended minimum most of its writes. */
#define WEFT_DETAIL_DEFINE_ATOMIC_LOOP(operation, name, type, updated)                                     \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_##operation##_##name(type *pointer, type value, int scope, \
                                                                     int order) {                          \
        type old = weft_load_##name(pointer, scope, WEFT_RELAXED);                                         \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                        \
            WEFT_DETAIL_KEEP_LANES_IN_ORDER();                                                             \
            *pointer = (updated);                                                                          \
            return old;                                                                                    \
        }                                                                                                  \
        for (;;) {                                                                                         \
            type desired = (updated);                                                                      \
            if (order == WEFT_RELAXED && weft_same_bits_##name(desired, old)) {                            \
                return old;                                                                                \
            }                                                                                              \
            if (__atomic_compare_exchange(pointer, &old, &desired, true, weft_native_order(order),         \
                                          __ATOMIC_RELAXED)) {                                             \
                return old;                                                                                \
            }                                                                                              \
        }                                                                                                  \
    }

#define WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(operation, name, type, bits_type, symbol, builtin)               \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_##operation##_##name(type *pointer, type value, int scope, \
                                                                     int order) {                          \
        if (WEFT_DETAIL_ONE_THREAD_COVERS(scope)) {                                                        \
            WEFT_DETAIL_KEEP_LANES_IN_ORDER();                                                             \
            type old = *pointer;                                                                           \
            *pointer = (type)((bits_type)old symbol(bits_type) value);                                     \
            return old;                                                                                    \
        }                                                                                                  \
        return builtin(pointer, value, weft_native_order(order));                                          \
    }

#define WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(name, type, bits_type)                             \
    WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(name, type, bits_type)                                   \
    WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(add, name, type, bits_type, +, __atomic_fetch_add)      \
    WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(subtract, name, type, bits_type, -, __atomic_fetch_sub) \
    WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(and, name, type, bits_type, &, __atomic_fetch_and)      \
    WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(or, name, type, bits_type, |, __atomic_fetch_or)        \
    WEFT_DETAIL_DEFINE_ATOMIC_BUILTIN(xor, name, type, bits_type, ^, __atomic_fetch_xor)      \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(min, name, type, value < old ? value : old)                \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(max, name, type, value > old ? value : old)

/* Whether `value` takes the place of `old` as the lower of the two; negate both to get the higher. */
#define WEFT_DETAIL_DISPLACES(value, old)                                    \
    ((value) < (old) || (__builtin_isnan(old) && !__builtin_isnan(value)) || \
     ((value) == (old) && __builtin_signbit(value)))

#define WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(type, bits_type)                                         \
    WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(type, type, bits_type)                                          \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(add, type, type, old + value)                                     \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(subtract, type, type, old - value)                                \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(min, type, type, WEFT_DETAIL_DISPLACES(value, old) ? value : old) \
    WEFT_DETAIL_DEFINE_ATOMIC_LOOP(max, type, type, WEFT_DETAIL_DISPLACES(-value, -old) ? value : old)

WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(int, int, unsigned)
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(unsigned, unsigned, unsigned)
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(long, long, unsigned long)
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(unsigned_long, unsigned long, unsigned long)
WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(float, uint32_t)
WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(double, uint64_t)

#define WEFT_DETAIL_INTEGER_CASES(function)  \
    int : function##_int,                    \
          unsigned : function##_unsigned,    \
                     long : function##_long, \
                            unsigned long : function##_unsigned_long
#define WEFT_DETAIL_NUMBER_CASES(function) \
    WEFT_DETAIL_INTEGER_CASES(function), float : function##_float, double : function##_double

#define WEFT_DETAIL_CASES_OF_weft_fetch_exchange WEFT_DETAIL_NUMBER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_add WEFT_DETAIL_NUMBER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_subtract WEFT_DETAIL_NUMBER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_min WEFT_DETAIL_NUMBER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_max WEFT_DETAIL_NUMBER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_and WEFT_DETAIL_INTEGER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_or WEFT_DETAIL_INTEGER_CASES
#define WEFT_DETAIL_CASES_OF_weft_fetch_xor WEFT_DETAIL_INTEGER_CASES

/* Gives `scope, order` as arguments, and refuses at compile time what is not a constant of the right kind. */
#define WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, IS_ORDER)                                          \
    (int)((scope) +                                                                                  \
          0 * sizeof(struct {                                                                        \
              _Static_assert(WEFT_DETAIL_IS_SCOPE(scope),                                            \
                             "the scope must be WEFT_BLOCK, WEFT_GRID, WEFT_DEVICE or WEFT_SYSTEM"); \
              _Static_assert(IS_ORDER(order), "this operation cannot take this memory order");       \
              char unused;                                                                           \
          })),                                                                                       \
        (order)

#define WEFT_DETAIL_CPU_LOAD(pointer, scope, order)            \
    _Generic(*(pointer), WEFT_DETAIL_NUMBER_CASES(weft_load))( \
        pointer, WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, WEFT_DETAIL_IS_LOAD_ORDER))
#define WEFT_DETAIL_CPU_STORE(pointer, value, scope, order)     \
    _Generic(*(pointer), WEFT_DETAIL_NUMBER_CASES(weft_store))( \
        pointer, value, WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, WEFT_DETAIL_IS_STORE_ORDER))
#define WEFT_DETAIL_CPU_UPDATE(function, pointer, value, scope, order) \
    _Generic(*(pointer), WEFT_DETAIL_CASES_OF_##function(function))(   \
        pointer, value, WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, WEFT_DETAIL_IS_ORDER))
#define WEFT_DETAIL_CPU_COMPARE_EXCHANGE(pointer, expected, desired, scope, order) \
    _Generic(*(pointer), WEFT_DETAIL_NUMBER_CASES(weft_compare_exchange))(         \
        pointer, expected, desired, WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, WEFT_DETAIL_IS_ORDER))
#define WEFT_DETAIL_CPU_FENCE(scope, order) \
    weft_cpu_fence(WEFT_DETAIL_SCOPE_AND_ORDER(scope, order, WEFT_DETAIL_IS_ORDER))

#endif
