/* The collectives on a CPU: loops that the compiler vectorises without changing the order of a float sum. */
#ifndef WEFT_DETAIL_CPU_COLLECTIVE_H
#define WEFT_DETAIL_CPU_COLLECTIVE_H

#include "scan.h"
#include "sort.h"

#define WEFT_DETAIL_ADD_TO_PARTIALS(i, first, length, value)                                             \
    _Pragma("GCC unroll 4") for (int32_t weft_slot_ = 0; weft_slot_ < (length); weft_slot_++) {          \
        (i) = (first) + weft_slot_;                                                                      \
        weft_partials_[weft_slot_] = WEFT_DETAIL_ADD(weft_partials_[weft_slot_], (weft_number_)(value)); \
    }

#define WEFT_DETAIL_FOLD_PARTIALS(width)                         \
    for (int weft_slot_ = 0; weft_slot_ < (width); weft_slot_++) \
    weft_partials_[weft_slot_] =                                 \
        WEFT_DETAIL_ADD(weft_partials_[weft_slot_], weft_partials_[weft_slot_ + (width)])

#define WEFT_DETAIL_SUM(block, i, count, value)                                                     \
    (__extension__({                                                                                \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value);                                        \
        weft_number_ weft_sum_ = 0;                                                                 \
        if (WEFT_DETAIL_IS_FLOATING(weft_number_)) {                                                \
            weft_number_ weft_partials_[WEFT_DETAIL_PARTIAL_SUMS] = {0};                            \
            int32_t weft_base_ = 0;                                                                 \
            for (; weft_base_ + WEFT_DETAIL_PARTIAL_SUMS <= weft_end_;                              \
                 weft_base_ += WEFT_DETAIL_PARTIAL_SUMS)                                            \
                WEFT_DETAIL_ADD_TO_PARTIALS(i, weft_base_, WEFT_DETAIL_PARTIAL_SUMS, value)         \
            WEFT_DETAIL_ADD_TO_PARTIALS(i, weft_base_, weft_end_ % WEFT_DETAIL_PARTIAL_SUMS, value) \
            WEFT_DETAIL_FOLD_PARTIALS(16);                                                          \
            WEFT_DETAIL_FOLD_PARTIALS(8);                                                           \
            WEFT_DETAIL_FOLD_PARTIALS(4);                                                           \
            WEFT_DETAIL_FOLD_PARTIALS(2);                                                           \
            weft_sum_ = WEFT_DETAIL_ADD(weft_partials_[0], weft_partials_[1]);                      \
        } else {                                                                                    \
            weft_key_ weft_wrapping_ = 0;                                                           \
            for (; (i) < weft_end_; (i)++)                                                          \
                weft_wrapping_ += (weft_key_)(value);                                               \
            weft_sum_ = (weft_number_)weft_wrapping_;                                               \
        }                                                                                           \
        weft_sum_;                                                                                  \
    }))

#define WEFT_DETAIL_EXTREME(block, i, count, value, greatest)                  \
    (__extension__({                                                           \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value);                   \
        weft_key_ weft_best_ = WEFT_DETAIL_LAST_RANK();                        \
        for (; (i) < weft_end_; (i)++) {                                       \
            const weft_key_ weft_rank_ = WEFT_DETAIL_RANK_OF(value, greatest); \
            weft_best_ = weft_rank_ < weft_best_ ? weft_rank_ : weft_best_;    \
        }                                                                      \
        WEFT_DETAIL_FROM_RANK(weft_best_, greatest);                           \
    }))

#define WEFT_DETAIL_ANY(block, i, count, condition)      \
    (__extension__({                                     \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, 0); \
        int32_t weft_found_ = 0;                         \
        for (; (i) < weft_end_; (i)++)                   \
            weft_found_ |= (condition) ? 1 : 0;          \
        (bool)weft_found_;                               \
    }))

#define WEFT_DETAIL_RANK_AT(i, index, key) ((i) = (index), WEFT_DETAIL_RANK_OF(key, true))

/* One pass, which inserts into `indices` whatever beats the worst entry there. */
#define WEFT_DETAIL_TOP(block, i, count, key, k, indices)                                             \
    (__extension__({                                                                                  \
        const int32_t weft_wanted_ = (int32_t)(k);                                                    \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, key);                                            \
        weft_key_ weft_worst_ = 0;                                                                    \
        int32_t weft_found_ = 0;                                                                      \
        for (int32_t weft_next_ = 0; weft_next_ < weft_end_; weft_next_++) {                          \
            const weft_key_ weft_rank_ = WEFT_DETAIL_RANK_AT(i, weft_next_, key);                     \
            if (weft_found_ >= weft_wanted_ && weft_rank_ >= weft_worst_)                             \
                continue;                                                                             \
            weft_found_ += weft_found_ < weft_wanted_;                                                \
            int32_t weft_at_ = weft_found_ - 1;                                                       \
            for (; weft_at_ > 0 && weft_rank_ < WEFT_DETAIL_RANK_AT(i, (indices)[weft_at_ - 1], key); \
                 weft_at_--)                                                                          \
                (indices)[weft_at_] = (indices)[weft_at_ - 1];                                        \
            (indices)[weft_at_] = weft_next_;                                                         \
            weft_worst_ = WEFT_DETAIL_RANK_AT(i, (indices)[weft_found_ - 1], key);                    \
        }                                                                                             \
        weft_found_;                                                                                  \
    }))

#endif
