/*
 * Integer atomics and fences for NVIDIA's OpenCL, which has only the relaxed, device-wide atomics of OpenCL C
 * 1.2. Orders and the system scope come from PTX.
 */
#ifndef WEFT_DETAIL_OPENCL_ATOMIC_NVIDIA_H
#define WEFT_DETAIL_OPENCL_ATOMIC_NVIDIA_H

WEFT_FUNCTION void weft_detail_fence(int scope, int order) {
    if (order == WEFT_RELAXED)
        return;
    if (scope == WEFT_BLOCK)
        __asm__ volatile("membar.cta;" ::: "memory");
    else if (scope == WEFT_SYSTEM)
        __asm__ volatile("membar.sys;" ::: "memory");
    else
        __asm__ volatile("membar.gl;" ::: "memory");
}

#define WEFT_DETAIL_PTX_UPDATE(text, kind) \
    __asm__ volatile(text " %0, [%1], %2;" : "=" kind(old) : "l"((ulong)pointer), kind(value) : "memory")

#define WEFT_DETAIL_NVIDIA_UPDATE(type, name, builtin, text, kind)                             \
    WEFT_DETAIL_OVERLOAD type name(__local type *pointer, type value, int scope, int order) {  \
        WEFT_DETAIL_FENCED(type, old = builtin(pointer, value));                               \
    }                                                                                          \
    WEFT_DETAIL_OVERLOAD type name(__global type *pointer, type value, int scope, int order) { \
        WEFT_DETAIL_FENCED(type, if (scope != WEFT_SYSTEM) old = builtin(pointer, value);      \
                           else WEFT_DETAIL_PTX_UPDATE("atom.sys.global." text, kind));        \
    }

/* PTX defines a volatile access as a relaxed one of system scope. */
#define WEFT_DETAIL_NVIDIA_ACCESS(space, type)                                                    \
    WEFT_DETAIL_OVERLOAD type weft_load(const space type *pointer, int scope, int order) {        \
        WEFT_DETAIL_FENCED(type, old = *(const volatile space type *)pointer);                    \
    }                                                                                             \
    WEFT_DETAIL_OVERLOAD void weft_store(space type *pointer, type value, int scope, int order) { \
        weft_detail_fence(scope, order);                                                          \
        *(volatile space type *)pointer = value;                                                  \
    }

#define WEFT_DETAIL_NVIDIA_ATOMICS(type, sign_letter, width, kind)                                         \
    WEFT_DETAIL_OVERLOAD type weft_compare_exchange(__local type *pointer, type expected, type desired,    \
                                                    int scope, int order) {                                \
        WEFT_DETAIL_FENCED(type, old = atom_cmpxchg(pointer, expected, desired));                          \
    }                                                                                                      \
    WEFT_DETAIL_OVERLOAD type weft_compare_exchange(__global type *pointer, type expected, type desired,   \
                                                    int scope, int order) {                                \
        WEFT_DETAIL_FENCED(type, if (scope != WEFT_SYSTEM) old = atom_cmpxchg(pointer, expected, desired); \
                           else __asm__ volatile("atom.sys.global.cas.b" width " %0, [%1], %2, %3;"        \
                                                 : "=" kind(old)                                           \
                                                 : "l"((ulong)pointer), kind(expected), kind(desired)      \
                                                 : "memory"));                                             \
    }                                                                                                      \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_exchange, atom_xchg, "exch.b" width, kind)                  \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_add, atom_add, "add.u" width, kind)                         \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_min, atom_min, "min." sign_letter width, kind)              \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_max, atom_max, "max." sign_letter width, kind)              \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_and, atom_and, "and.b" width, kind)                         \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_or, atom_or, "or.b" width, kind)                            \
    WEFT_DETAIL_NVIDIA_UPDATE(type, weft_fetch_xor, atom_xor, "xor.b" width, kind)

#define WEFT_DETAIL_NVIDIA_FLOATING_ADD(type, width, kind)                                               \
    WEFT_DETAIL_OVERLOAD type weft_fetch_add(__global type *pointer, type value, int scope, int order) { \
        WEFT_DETAIL_FENCED(type, if (scope != WEFT_SYSTEM)                                               \
                                     WEFT_DETAIL_PTX_UPDATE("atom.global.add.f" width, kind);            \
                           else WEFT_DETAIL_PTX_UPDATE("atom.sys.global.add.f" width, kind));            \
    }

WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_NVIDIA_ACCESS, int)
WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_NVIDIA_ACCESS, long)
WEFT_DETAIL_NVIDIA_ATOMICS(int, "s", "32", "r")
WEFT_DETAIL_NVIDIA_ATOMICS(uint, "u", "32", "r")
WEFT_DETAIL_NVIDIA_ATOMICS(long, "s", "64", "l")
WEFT_DETAIL_NVIDIA_ATOMICS(ulong, "u", "64", "l")
WEFT_DETAIL_NVIDIA_FLOATING_ADD(float, "32", "f")
WEFT_DETAIL_NVIDIA_FLOATING_ADD(double, "64", "d")

#endif
