/*
 * WEFT_COMPACT and WEFT_EXPAND, for targets whose lanes are threads. The target gives two functions that all
 * lanes call together: weft_detail_rank(block, flag) and weft_detail_offset(block, value). Both return a
 * weft_detail_place.
 */
#ifndef WEFT_DETAIL_LANES_COMPACT_H
#define WEFT_DETAIL_LANES_COMPACT_H

/* Lanes past the end repeat the last index and drop the result, which costs less than a branch. */
#define WEFT_DETAIL_IN_STEP(block, i, first, end, ...)                                             \
    do {                                                                                           \
        const int32_t weft_end_ = (end);                                                           \
        weft_barrier(block);                                                                       \
        WEFT_DETAIL_KEEP_ROLLED                                                                    \
        for (int32_t weft_base_ = (first); weft_base_ < weft_end_; weft_base_ += (block).lanes) {  \
            const bool weft_inside_ = weft_base_ + weft_detail_lane(block) < weft_end_;            \
            const int32_t i = weft_inside_ ? weft_base_ + weft_detail_lane(block) : weft_end_ - 1; \
            __VA_ARGS__                                                                            \
        }                                                                                          \
        weft_barrier(block);                                                                       \
    } while (0)

#define WEFT_DETAIL_COMPACT(block, i, first, end, keep, list, capacity, size)      \
    WEFT_DETAIL_IN_STEP(block, i, first, end, {                                    \
        const bool weft_kept_ = (keep) && weft_inside_;                            \
        const weft_detail_place weft_place_ = weft_detail_rank(block, weft_kept_); \
        if (weft_kept_ && (size) + weft_place_.before < (capacity))                \
            (list)[(size) + weft_place_.before] = i;                               \
        (size) += weft_place_.total;                                               \
    })

#define WEFT_DETAIL_EXPAND(block, i, first, end, start, length, owners, items, capacity, size) \
    WEFT_DETAIL_IN_STEP(block, i, first, end, {                                                \
        int32_t weft_item_ = (start);                                                          \
        const int32_t weft_length_ = weft_max((int32_t)(length), 0) & (weft_inside_ ? ~0 : 0); \
        const weft_detail_place weft_place_ = weft_detail_offset(block, weft_length_);         \
        int32_t weft_at_ = (size) + weft_place_.before;                                        \
        const int32_t weft_stop_ =                                                             \
            weft_at_ + weft_length_ < (capacity) ? weft_at_ + weft_length_ : (capacity);       \
        WEFT_DETAIL_KEEP_ROLLED                                                                \
        for (; weft_at_ < weft_stop_; weft_at_++) {                                            \
            (owners)[weft_at_] = i;                                                            \
            (items)[weft_at_] = weft_item_++;                                                  \
        }                                                                                      \
        (size) += weft_place_.total;                                                           \
    })

#endif
