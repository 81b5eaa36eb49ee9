/* What lanes/collective.h asks of a target. */
#ifndef WEFT_DETAIL_OPENCL_COLLECTIVE_H
#define WEFT_DETAIL_OPENCL_COLLECTIVE_H

#include "compact.h"

#define WEFT_DETAIL_INTEGER_COLLECTIVES(signed_type, type)                                    \
    WEFT_DETAIL_OVERLOAD type weft_detail_least(weft_block block, type key) {                 \
        return weft_detail_fold(block, true, key);                                            \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD type weft_detail_total(weft_block block, type value) {               \
        return weft_detail_fold(block, false, value);                                         \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD signed_type weft_detail_total(weft_block block, signed_type value) { \
        return (signed_type)weft_detail_fold(block, false, (type)value);                      \
    }

WEFT_DETAIL_INTEGER_COLLECTIVES(int, uint)
WEFT_DETAIL_INTEGER_COLLECTIVES(long, ulong)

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
        WEFT_DETAIL_KEEP_ROLLED                                                                            \
        for (; (i) < weft_end_; (i) += weft_step_)                                                         \
            weft_sums_[(i) % weft_kept_] =                                                                 \
                WEFT_DETAIL_ADD(weft_sums_[(i) % weft_kept_], (weft_number_)(value));                      \
        for (int weft_gap_ = weft_kept_ / 2; weft_gap_ > 0; weft_gap_ /= 2)                                \
            for (int weft_at_ = 0; weft_at_ < weft_gap_; weft_at_++)                                       \
                weft_sums_[weft_at_] += weft_sums_[weft_at_ + weft_gap_];                                  \
        WEFT_DETAIL_TOTAL(block, weft_sums_[0]);                                                           \
    }))

#endif
