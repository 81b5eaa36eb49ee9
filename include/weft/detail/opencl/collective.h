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
        if (block.lanes == WEFT_WARP_LANES)                                                   \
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
        if (WEFT_DETAIL_HAS_ONE_ITEM)                                                                     \
            return value;                                                                                 \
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
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_FLOATING_TOTAL(double, ulong)
WEFT_DETAIL_END_IF

#include "../lanes/collective.h"

/* A work-item that is alone keeps all the partial sums that 32 of them would, to get the same bits. */
#undef WEFT_DETAIL_SUM
#define WEFT_DETAIL_SUM(block, i, count, value)                                                            \
    (__extension__({                                                                                       \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value);                                               \
        enum {                                                                                             \
            weft_is_split_ = WEFT_DETAIL_IS_FLOATING(weft_number_),                                        \
            weft_kept_ = weft_is_split_ && WEFT_DETAIL_HAS_ONE_ITEM ? WEFT_DETAIL_PARTIAL_SUMS : 1         \
        };                                                                                                 \
        const int32_t weft_step_ = weft_is_split_ ? WEFT_DETAIL_PARTIAL_SUMS / weft_kept_ : (block).lanes; \
        weft_number_ weft_sums_[weft_kept_] = {0};                                                         \
        (i) = weft_detail_lane(block) < weft_step_ ? weft_detail_lane(block) : weft_end_;                  \
        for (; (i) < weft_end_; (i) += weft_step_)                                                         \
            weft_sums_[(i) % weft_kept_] =                                                                 \
                WEFT_DETAIL_ADD(weft_sums_[(i) % weft_kept_], (weft_number_)(value));                      \
        for (int weft_gap_ = weft_kept_ / 2; weft_gap_ > 0; weft_gap_ /= 2)                                \
            for (int weft_at_ = 0; weft_at_ < weft_gap_; weft_at_++)                                       \
                weft_sums_[weft_at_] += weft_sums_[weft_at_ + weft_gap_];                                  \
        WEFT_DETAIL_TOTAL(block, weft_sums_[0]);                                                           \
    }))

#endif
