/* What lanes/collective.h asks of a target. */
#ifndef WEFT_DETAIL_OPENCL_COLLECTIVE_H
#define WEFT_DETAIL_OPENCL_COLLECTIVE_H

#include "compact.h"

#define WEFT_DETAIL_INTEGER_COLLECTIVES(signed_type, type)                                    \
    WEFT_DETAIL_OVERLOAD type weft_detail_before(weft_block block, type value, type *total) { \
        return weft_detail_scan(block, false, value, total) - value;                          \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD type weft_detail_fold(weft_block block, bool least, type value) {    \
        weft_detail_scan(block, least, value, &value);                                        \
        if (block.lanes == 32)                                                                \
            weft_barrier(block);                                                              \
        return value;                                                                         \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD type weft_detail_least(weft_block block, type key) {                 \
        return weft_detail_fold(block, true, key);                                            \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD type weft_detail_total(weft_block block, type value) {               \
        return weft_detail_fold(block, false, value);                                         \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD signed_type weft_detail_total(weft_block block, signed_type value) { \
        return (signed_type)weft_detail_fold(block, false, (type)value);                      \
    }

#define WEFT_DETAIL_FLOATING_TOTAL(type, bits)                                                            \
    WEFT_DETAIL_OVERLOAD type weft_detail_total(weft_block block, type value) {                           \
        __local ulong *const sums = block.scratch;                                                        \
        if (weft_detail_lane(block) < WEFT_DETAIL_PARTIAL_SUMS)                                           \
            sums[weft_detail_lane(block)] = as_##bits(value);                                             \
        weft_barrier(block);                                                                              \
        if (weft_detail_lane(block) == 0) {                                                               \
            for (int gap = WEFT_DETAIL_PARTIAL_SUMS / 2; gap > 0; gap /= 2)                               \
                for (int sum = 0; sum < gap; sum++)                                                       \
                    sums[sum] = as_##bits(as_##type((bits)sums[sum]) + as_##type((bits)sums[sum + gap])); \
        }                                                                                                 \
        weft_barrier(block);                                                                              \
        value = as_##type((bits)sums[0]);                                                                 \
        weft_barrier(block);                                                                              \
        return value;                                                                                     \
    }

WEFT_DETAIL_INTEGER_COLLECTIVES(int, uint)
WEFT_DETAIL_INTEGER_COLLECTIVES(long, ulong)
WEFT_DETAIL_FLOATING_TOTAL(float, uint)
WEFT_DETAIL_FLOATING_TOTAL(double, ulong)

#include "../lanes/collective.h"

#endif
