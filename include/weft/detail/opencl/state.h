/* States on OpenCL. A work-item that is alone in its group keeps those of all lanes. */
#ifndef WEFT_DETAIL_OPENCL_STATE_H
#define WEFT_DETAIL_OPENCL_STATE_H

#define WEFT_DETAIL_LANE_SLOTS (WEFT_DETAIL_HAS_ONE_ITEM ? WEFT_DETAIL_LANE_COUNT : 1)
#define WEFT_DETAIL_SLOT_OF(lane) (WEFT_DETAIL_HAS_ONE_ITEM ? (lane) : 0)
#define WEFT_DETAIL_EACH_LANE(block, lane)                                      \
    WEFT_DETAIL_THEN_MEET                                                       \
    for (int weft_slot_ = 0; weft_slot_ < WEFT_DETAIL_LANE_SLOTS; weft_slot_++) \
    WEFT_DETAIL_LET(const int, lane, weft_slot_ + weft_detail_lane(block))

/*
 * The body works on a copy. That is not made through a struct, because NVIDIA's compiler puts a type from
 * __typeof__ into the private address space, and then refuses it as a field.
 */
#define WEFT_DETAIL_STATE(type, storage, slots) \
    typedef __typeof__(type) storage##_type;    \
    storage##_type storage[slots] = {0}

#define WEFT_DETAIL_BIND(storage, slot, name)                                                  \
    for (int weft_bound_##name = 1; weft_bound_##name;)                                        \
        for (storage##_type name; weft_bound_##name;)                                          \
            for (__builtin_memcpy(&(name), &(storage)[slot], sizeof(name)); weft_bound_##name; \
                 __builtin_memcpy(&(storage)[slot], &(name), sizeof(name)), weft_bound_##name = 0)

#include "../lanes/state.h"

#endif
