/* Integer atomics and fences from OpenCL C 2.0 and 3.0. */
#ifndef WEFT_DETAIL_OPENCL_ATOMIC_STANDARD_H
#define WEFT_DETAIL_OPENCL_ATOMIC_STANDARD_H

/* A CPU shares the host's coherent memory, and other devices are in other contexts. */
/* clang-format off */
WEFT_DETAIL_ON_DEVICE if WEFT_OPENCL_WIDEST_SCOPE == WEFT_SYSTEM && !defined(WEFT_OPENCL_CPU)
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_SYSTEM_SCOPE memory_scope_all_svm_devices
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_SYSTEM_SCOPE memory_scope_device
WEFT_DETAIL_ON_DEVICE endif

WEFT_FUNCTION memory_scope weft_detail_scope(int scope) {
    return scope == WEFT_BLOCK ? memory_scope_work_group : scope == WEFT_SYSTEM ? WEFT_OPENCL_SYSTEM_SCOPE : memory_scope_device;
}

WEFT_FUNCTION memory_order weft_detail_order(int order) {
    return order == WEFT_RELAXED ? memory_order_relaxed :
           order == WEFT_ACQUIRE ? memory_order_acquire :
           order == WEFT_RELEASE ? memory_order_release :
           order == WEFT_ACQ_REL ? memory_order_acq_rel : memory_order_seq_cst;
}
/* clang-format on */

WEFT_FUNCTION void weft_detail_fence(int scope, int order) {
    if (order != WEFT_RELAXED)
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, weft_detail_order(order),
                               weft_detail_scope(scope));
}

#define WEFT_DETAIL_STANDARD_UPDATE(space, type, name, builtin)                                  \
    WEFT_DETAIL_OVERLOAD type name(space type *pointer, type value, int scope, int order) {      \
        return builtin((volatile space atomic_##type *)pointer, value, weft_detail_order(order), \
                       weft_detail_scope(scope));                                                \
    }

#define WEFT_DETAIL_STANDARD_ATOMICS(space, type)                                                       \
    WEFT_DETAIL_OVERLOAD type weft_load(const space type *pointer, int scope, int order) {              \
        return atomic_load_explicit((volatile space atomic_##type *)pointer, weft_detail_order(order),  \
                                    weft_detail_scope(scope));                                          \
    }                                                                                                   \
    WEFT_DETAIL_OVERLOAD void weft_store(space type *pointer, type value, int scope, int order) {       \
        atomic_store_explicit((volatile space atomic_##type *)pointer, value, weft_detail_order(order), \
                              weft_detail_scope(scope));                                                \
    }                                                                                                   \
    WEFT_DETAIL_OVERLOAD type weft_compare_exchange(space type *pointer, type expected, type desired,   \
                                                    int scope, int order) {                             \
        atomic_compare_exchange_strong_explicit(                                                        \
            (volatile space atomic_##type *)pointer, &expected, desired, weft_detail_order(order),      \
            weft_detail_order(weft_detail_acquiring_half(order)), weft_detail_scope(scope));            \
        return expected;                                                                                \
    }                                                                                                   \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_exchange, atomic_exchange_explicit)             \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_add, atomic_fetch_add_explicit)                 \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_min, atomic_fetch_min_explicit)                 \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_max, atomic_fetch_max_explicit)                 \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_and, atomic_fetch_and_explicit)                 \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_or, atomic_fetch_or_explicit)                   \
    WEFT_DETAIL_STANDARD_UPDATE(space, type, weft_fetch_xor, atomic_fetch_xor_explicit)

WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_STANDARD_ATOMICS, int)
WEFT_DETAIL_IF_64_BIT_ATOMICS
WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_STANDARD_ATOMICS, long)
WEFT_DETAIL_END_IF

#endif
