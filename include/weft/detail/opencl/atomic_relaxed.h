/*
 * Integer atomics from OpenCL C 1.2, for a device that orders memory only within a work-group. These are
 * atomic across the device, and relaxed.
 */
#ifndef WEFT_DETAIL_OPENCL_ATOMIC_RELAXED_H
#define WEFT_DETAIL_OPENCL_ATOMIC_RELAXED_H

WEFT_FUNCTION void weft_detail_fence(int scope, int order) {
    if (order != WEFT_RELAXED)
        mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

#define WEFT_DETAIL_RELAXED_UPDATE(space, type, name, builtin)                              \
    WEFT_DETAIL_OVERLOAD type name(space type *pointer, type value, int scope, int order) { \
        WEFT_DETAIL_FENCED(type, old = builtin(pointer, value));                            \
    }

/* Loads and stores are updates too, since a plain one may be served by the cache of one compute unit. */
#define WEFT_DETAIL_RELAXED_ATOMICS(space, type)                                                      \
    WEFT_DETAIL_OVERLOAD type weft_compare_exchange(space type *pointer, type expected, type desired, \
                                                    int scope, int order) {                           \
        WEFT_DETAIL_FENCED(type, old = atom_cmpxchg(pointer, expected, desired));                     \
    }                                                                                                 \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_exchange, atom_xchg)                           \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_add, atom_add)                                 \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_min, atom_min)                                 \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_max, atom_max)                                 \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_and, atom_and)                                 \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_or, atom_or)                                   \
    WEFT_DETAIL_RELAXED_UPDATE(space, type, weft_fetch_xor, atom_xor)                                 \
    WEFT_DETAIL_OVERLOAD type weft_load(const space type *pointer, int scope, int order) {            \
        return weft_fetch_or((space type *)pointer, (type)0, scope, order);                           \
    }                                                                                                 \
    WEFT_DETAIL_OVERLOAD void weft_store(space type *pointer, type value, int scope, int order) {     \
        weft_fetch_exchange(pointer, value, scope, order);                                            \
    }

WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_RELAXED_ATOMICS, int)
WEFT_DETAIL_IF_64_BIT_ATOMICS
WEFT_DETAIL_EACH_SIGN(WEFT_DETAIL_RELAXED_ATOMICS, long)
WEFT_DETAIL_END_IF

#endif
