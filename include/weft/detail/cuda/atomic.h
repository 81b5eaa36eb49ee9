/* Atomics and fences as PTX. ptxas turns a relaxed update whose result is unused into a reduction. */
#ifndef WEFT_DETAIL_CUDA_ATOMIC_H
#define WEFT_DETAIL_CUDA_ATOMIC_H

#include <stdint.h>

#define WEFT_DETAIL_ATOMIC_FUNCTION static __device__ __forceinline__

/* PTX wants its qualifiers as text. Each of these ladders appends one to `text` and calls EMIT. */
#define WEFT_DETAIL_PTX_SCOPE(EMIT, text, ...)   \
    if constexpr (scope == WEFT_BLOCK) {         \
        EMIT(text ".cta", __VA_ARGS__)           \
    } else if constexpr (scope == WEFT_SYSTEM) { \
        EMIT(text ".sys", __VA_ARGS__)           \
    } else {                                     \
        EMIT(text ".gpu", __VA_ARGS__)           \
    }

/* The compiler nearly always knows the answer to __isShared, and keeps one branch. */
#define WEFT_DETAIL_PTX_SPACE(EMIT, text, ...)                                 \
    if (__isShared(pointer)) {                                                 \
        uint32_t address = (uint32_t)__cvta_generic_to_shared(pointer);        \
        WEFT_DETAIL_PTX_SCOPE(EMIT, text ".shared", "r"(address), __VA_ARGS__) \
    } else {                                                                   \
        size_t address = __cvta_generic_to_global(pointer);                    \
        WEFT_DETAIL_PTX_SCOPE(EMIT, text ".global", "l"(address), __VA_ARGS__) \
    }

#define WEFT_DETAIL_PTX_ORDER(EMIT, ...)                         \
    weft_fence_if_sequential<scope, order>();                    \
    if constexpr (order == WEFT_RELAXED) {                       \
        WEFT_DETAIL_PTX_SPACE(EMIT, "atom.relaxed", __VA_ARGS__) \
    } else if constexpr (order == WEFT_RELEASE) {                \
        WEFT_DETAIL_PTX_SPACE(EMIT, "atom.release", __VA_ARGS__) \
    } else if constexpr (order == WEFT_ACQ_REL) {                \
        WEFT_DETAIL_PTX_SPACE(EMIT, "atom.acq_rel", __VA_ARGS__) \
    } else {                                                     \
        WEFT_DETAIL_PTX_SPACE(EMIT, "atom.acquire", __VA_ARGS__) \
    }

#define WEFT_DETAIL_PTX_FENCE(text, end) asm volatile(text end ::: "memory");
#define WEFT_DETAIL_PTX_LOAD(text, address, suffix, kind) \
    asm volatile(text suffix " %0, [%1];" : "=" kind(old) : address : "memory");
#define WEFT_DETAIL_PTX_STORE(text, address, suffix, kind) \
    asm volatile(text suffix " [%0], %1;" : : address, kind(value) : "memory");
#define WEFT_DETAIL_PTX_UPDATE(text, address, suffix, kind) \
    asm volatile(text suffix " %0, [%1], %2;" : "=" kind(old) : address, kind(value) : "memory");
#define WEFT_DETAIL_PTX_COMPARE_EXCHANGE(text, address, suffix, kind) \
    asm volatile(text suffix " %0, [%1], %2, %3;"                     \
                 : "=" kind(old)                                      \
                 : address, kind(expected), kind(desired)             \
                 : "memory");

/* One-sided fences came with PTX 8.6, for sm_90 and later. */
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define WEFT_DETAIL_PTX_ACQUIRE_FENCE "fence.acquire"
#define WEFT_DETAIL_PTX_RELEASE_FENCE "fence.release"
#else
#define WEFT_DETAIL_PTX_ACQUIRE_FENCE "fence.acq_rel"
#define WEFT_DETAIL_PTX_RELEASE_FENCE "fence.acq_rel"
#endif

template <int scope, int order> WEFT_DETAIL_ATOMIC_FUNCTION void weft_fence_if_sequential() {
    static_assert(WEFT_DETAIL_IS_SCOPE(scope),
                  "the scope must be WEFT_BLOCK, WEFT_GRID, WEFT_DEVICE or WEFT_SYSTEM");
    static_assert(WEFT_DETAIL_IS_ORDER(order), "this operation cannot take this memory order");
    if constexpr (order == WEFT_SEQ_CST) {
        WEFT_DETAIL_PTX_SCOPE(WEFT_DETAIL_PTX_FENCE, "fence.sc", ";")
    }
}

template <int scope, int order> WEFT_DETAIL_ATOMIC_FUNCTION void weft_cuda_fence() {
    weft_fence_if_sequential<scope, order>();
    if constexpr (order == WEFT_ACQUIRE) {
        WEFT_DETAIL_PTX_SCOPE(WEFT_DETAIL_PTX_FENCE, WEFT_DETAIL_PTX_ACQUIRE_FENCE, ";")
    } else if constexpr (order == WEFT_RELEASE) {
        WEFT_DETAIL_PTX_SCOPE(WEFT_DETAIL_PTX_FENCE, WEFT_DETAIL_PTX_RELEASE_FENCE, ";")
    } else if constexpr (order == WEFT_ACQ_REL) {
        WEFT_DETAIL_PTX_SCOPE(WEFT_DETAIL_PTX_FENCE, "fence.acq_rel", ";")
    }
}

#define WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(function, type, suffix, kind)                                     \
    template <int scope, int order> WEFT_DETAIL_ATOMIC_FUNCTION type function(type *pointer, type value) { \
        type old;                                                                                          \
        WEFT_DETAIL_PTX_ORDER(WEFT_DETAIL_PTX_UPDATE, suffix, kind)                                        \
        return old;                                                                                        \
    }

#define WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(type, width, kind)                                                  \
    template <int scope, int order> WEFT_DETAIL_ATOMIC_FUNCTION type weft_load(const type *pointer) {        \
        static_assert(WEFT_DETAIL_IS_LOAD_ORDER(order), "this operation cannot take this memory order");     \
        type old;                                                                                            \
        weft_fence_if_sequential<scope, order>();                                                            \
        if constexpr (order == WEFT_RELAXED) {                                                               \
            WEFT_DETAIL_PTX_SPACE(WEFT_DETAIL_PTX_LOAD, "ld.relaxed", ".b" width, kind)                      \
        } else {                                                                                             \
            WEFT_DETAIL_PTX_SPACE(WEFT_DETAIL_PTX_LOAD, "ld.acquire", ".b" width, kind)                      \
        }                                                                                                    \
        return old;                                                                                          \
    }                                                                                                        \
    template <int scope, int order> WEFT_DETAIL_ATOMIC_FUNCTION void weft_store(type *pointer, type value) { \
        static_assert(WEFT_DETAIL_IS_STORE_ORDER(order), "this operation cannot take this memory order");    \
        weft_fence_if_sequential<scope, order>();                                                            \
        if constexpr (order == WEFT_RELEASE) {                                                               \
            WEFT_DETAIL_PTX_SPACE(WEFT_DETAIL_PTX_STORE, "st.release", ".b" width, kind)                     \
        } else {                                                                                             \
            WEFT_DETAIL_PTX_SPACE(WEFT_DETAIL_PTX_STORE, "st.relaxed", ".b" width, kind)                     \
        }                                                                                                    \
    }                                                                                                        \
    template <int scope, int order>                                                                          \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_compare_exchange(type *pointer, type expected, type desired) {     \
        type old;                                                                                            \
        WEFT_DETAIL_PTX_ORDER(WEFT_DETAIL_PTX_COMPARE_EXCHANGE, ".cas.b" width, kind)                        \
        return old;                                                                                          \
    }                                                                                                        \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_exchange, type, ".exch.b" width, kind)

#define WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(type, sign, width, kind)                   \
    WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(type, width, kind)                               \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_add, type, ".add.u" width, kind)      \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_min, type, ".min." sign width, kind)  \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_max, type, ".max." sign width, kind)  \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_and, type, ".and.b" width, kind)      \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_or, type, ".or.b" width, kind)        \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_xor, type, ".xor.b" width, kind)      \
    template <int scope, int order>                                                   \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_subtract(type *pointer, type value) { \
        return weft_fetch_add<scope, order>(pointer, (type)(0 - (uint64_t)value));    \
    }

WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(int32_t, "s", "32", "r")
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(uint32_t, "u", "32", "r")
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(int64_t, "s", "64", "l")
WEFT_DETAIL_DEFINE_INTEGER_ATOMICS(uint64_t, "u", "64", "l")

template <typename Target, typename Source>
WEFT_DETAIL_ATOMIC_FUNCTION Target weft_reinterpret(Source source) {
    Target target;
    memcpy(&target, &source, sizeof target);
    return target;
}

/* Positive floats sort as signed integers and negative ones as reversed unsigned integers, so one integer
 * atomic does the work. It leaves in place only a stored NaN of the winning sign, which is then swapped. */
template <int scope, int order, bool lowest, typename Signed, typename Unsigned, typename Float>
WEFT_DETAIL_ATOMIC_FUNCTION Float weft_fetch_extreme(Float *pointer, Float value) {
    Signed *as_signed = (Signed *)pointer;
    Unsigned *as_unsigned = (Unsigned *)pointer;
    Signed bits = weft_reinterpret<Signed>(value);
    if (value != value) {
        return weft_reinterpret<Float>(weft_fetch_or<scope, order>(as_signed, 0));
    }
    for (;;) {
        Signed old_bits;
        if (bits >= 0) {
            old_bits = lowest ? weft_fetch_min<scope, order>(as_signed, bits)
                              : weft_fetch_max<scope, order>(as_signed, bits);
        } else {
            old_bits = (Signed)(lowest ? weft_fetch_max<scope, order>(as_unsigned, (Unsigned)bits)
                                       : weft_fetch_min<scope, order>(as_unsigned, (Unsigned)bits));
        }
        Float old = weft_reinterpret<Float>(old_bits);
        bool kept_nan = old != old && (old_bits < 0) == lowest;
        if (!kept_nan || weft_compare_exchange<scope, order>(as_signed, old_bits, bits) == old_bits) {
            return old;
        }
    }
}

#define WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(type, width, kind)                                           \
    WEFT_DETAIL_DEFINE_ATOMIC_ACCESS(type, #width, kind)                                                 \
    WEFT_DETAIL_DEFINE_ATOMIC_UPDATE(weft_fetch_add, type, ".add.f" #width, kind)                        \
    template <int scope, int order>                                                                      \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_subtract(type *pointer, type value) {                    \
        return weft_fetch_add<scope, order>(pointer, -value);                                            \
    }                                                                                                    \
    template <int scope, int order>                                                                      \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_min(type *pointer, type value) {                         \
        return weft_fetch_extreme<scope, order, true, int##width##_t, uint##width##_t>(pointer, value);  \
    }                                                                                                    \
    template <int scope, int order>                                                                      \
    WEFT_DETAIL_ATOMIC_FUNCTION type weft_fetch_max(type *pointer, type value) {                         \
        return weft_fetch_extreme<scope, order, false, int##width##_t, uint##width##_t>(pointer, value); \
    }

WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(float, 32, "f")
WEFT_DETAIL_DEFINE_FLOATING_ATOMICS(double, 64, "d")

#define WEFT_DETAIL_TARGET_LOAD(pointer, scope, order) (weft_load<(scope), (order)>(pointer))
#define WEFT_DETAIL_TARGET_STORE(pointer, value, scope, order) (weft_store<(scope), (order)>(pointer, value))
#define WEFT_DETAIL_TARGET_UPDATE(function, pointer, value, scope, order) \
    (function<(scope), (order)>(pointer, value))
#define WEFT_DETAIL_TARGET_COMPARE_EXCHANGE(pointer, expected, desired, scope, order) \
    (weft_compare_exchange<(scope), (order)>(pointer, expected, desired))
#define WEFT_DETAIL_TARGET_FENCE(scope, order) (weft_cuda_fence<(scope), (order)>())

#endif
