/*
 * The collectives, for targets whose lanes are threads. They are macros because OpenCL has no pointer that
 * can hold both global and block-shared addresses. All lanes call the target's functions together:
 *
 *   weft_detail_total(block, value)    the sum over lanes; of floats, only the first 32 lanes' are not zero
 *   weft_detail_least(block, key)      the least over lanes
 *   weft_detail_before(block, value, &total)    the sum over earlier lanes, for integers
 *   weft_detail_rank(block, flag)      see compact.h
 */
#ifndef WEFT_DETAIL_LANES_COLLECTIVE_H
#define WEFT_DETAIL_LANES_COLLECTIVE_H

#define WEFT_DETAIL_TOTAL(block, value) WEFT_DETAIL_PICK(weft_detail_total, value)(block, value)
#define WEFT_DETAIL_LEAST(block, key) WEFT_DETAIL_PICK_UNSIGNED(weft_detail_least, key)(block, key)

#define WEFT_DETAIL_EACH_OF_LANE(block, i, end) \
    WEFT_DETAIL_KEEP_ROLLED                     \
    for ((i) = weft_detail_lane(block); (i) < (end); (i) += (block).lanes)

#define WEFT_DETAIL_SUM(block, i, count, value)                                               \
    WEFT_DETAIL_BEGIN_EXPRESSION                                                              \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value);                                  \
        const int32_t weft_step_ =                                                            \
            WEFT_DETAIL_IS_FLOATING(weft_number_) ? WEFT_DETAIL_PARTIAL_SUMS : (block).lanes; \
        weft_number_ weft_sum_ = 0;                                                           \
        (i) = weft_detail_lane(block) < weft_step_ ? weft_detail_lane(block) : weft_end_;     \
        WEFT_DETAIL_KEEP_ROLLED                                                               \
        for (; (i) < weft_end_; (i) += weft_step_)                                            \
            weft_sum_ = WEFT_DETAIL_ADD(weft_sum_, (weft_number_)(value));                    \
    WEFT_DETAIL_END_EXPRESSION(WEFT_DETAIL_TOTAL(block, weft_sum_))

#define WEFT_DETAIL_EXTREME(block, i, count, value, greatest)                  \
    WEFT_DETAIL_BEGIN_EXPRESSION                                               \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value);                   \
        weft_key_ weft_best_ = WEFT_DETAIL_LAST_RANK();                        \
        WEFT_DETAIL_EACH_OF_LANE(block, i, weft_end_) {                        \
            const weft_key_ weft_rank_ = WEFT_DETAIL_RANK_OF(value, greatest); \
            weft_best_ = weft_rank_ < weft_best_ ? weft_rank_ : weft_best_;    \
        }                                                                      \
        weft_best_ = WEFT_DETAIL_LEAST(block, weft_best_);                     \
    WEFT_DETAIL_END_EXPRESSION(WEFT_DETAIL_FROM_RANK(weft_best_, greatest))

#define WEFT_DETAIL_ANY(block, i, count, condition)                    \
    WEFT_DETAIL_BEGIN_EXPRESSION                                       \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, 0);               \
        bool weft_found_ = false;                                      \
        WEFT_DETAIL_EACH_OF_LANE(block, i, weft_end_)                  \
        weft_found_ = weft_found_ || (condition);                      \
        weft_found_ = weft_detail_rank(block, weft_found_).total != 0; \
        weft_barrier(block);                                           \
    WEFT_DETAIL_END_EXPRESSION(weft_found_)

/* Each round finds the best (rank, index) that comes after the last round's. */
#define WEFT_DETAIL_TOP(block, i, count, key, k, indices)                                                \
    WEFT_DETAIL_BEGIN_EXPRESSION                                                                         \
        const int32_t weft_wanted_ = (int32_t)(k);                                                       \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, key);                                               \
        weft_key_ weft_last_ = 0;                                                                        \
        int32_t weft_last_index_ = -1, weft_found_ = 0;                                                  \
        for (; weft_found_ < weft_wanted_ && weft_found_ < weft_end_; weft_found_++) {                   \
            weft_key_ weft_best_ = ~(weft_key_)0;                                                        \
            uint32_t weft_index_ = ~0U;                                                                  \
            WEFT_DETAIL_EACH_OF_LANE(block, i, weft_end_) {                                              \
                const weft_key_ weft_rank_ = WEFT_DETAIL_RANK_OF(key, true);                             \
                if ((weft_rank_ > weft_last_ || (weft_rank_ == weft_last_ && (i) > weft_last_index_)) && \
                    (weft_rank_ < weft_best_ || weft_index_ == ~0U)) {                                   \
                    weft_best_ = weft_rank_;                                                             \
                    weft_index_ = (uint32_t)(i);                                                         \
                }                                                                                        \
            }                                                                                            \
            weft_last_ = WEFT_DETAIL_LEAST(block, weft_best_);                                           \
            weft_index_ = weft_best_ == weft_last_ ? weft_index_ : ~0U;                                  \
            weft_last_index_ = (int32_t)WEFT_DETAIL_LEAST(block, weft_index_);                           \
            if (weft_detail_lane(block) == 0)                                                            \
                (indices)[weft_found_] = weft_last_index_;                                               \
        }                                                                                                \
        weft_barrier(block);                                                                             \
    WEFT_DETAIL_END_EXPRESSION(weft_found_)

#define WEFT_DETAIL_SCAN(block, values, count, inclusive)                                                    \
    WEFT_DETAIL_BEGIN_EXPRESSION                                                                             \
        __typeof__(&(values)[0]) const weft_values_ = (values);                                              \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, weft_base_, count, *weft_values_);                                \
        weft_number_ weft_sum_ = 0;                                                                          \
        if (WEFT_DETAIL_IS_FLOATING(weft_number_)) {                                                         \
            for (; weft_detail_lane(block) == 0 && weft_base_ < weft_end_; weft_base_++) {                   \
                const weft_number_ weft_next_ = WEFT_DETAIL_ADD(weft_sum_, weft_values_[weft_base_]);        \
                weft_values_[weft_base_] = (inclusive) ? weft_next_ : weft_sum_;                             \
                weft_sum_ = weft_next_;                                                                      \
            }                                                                                                \
            weft_sum_ = WEFT_DETAIL_TOTAL(block, weft_sum_);                                                 \
        } else {                                                                                             \
            WEFT_DETAIL_KEEP_ROLLED                                                                          \
            for (; weft_base_ < weft_end_; weft_base_ += (block).lanes) {                                    \
                const int32_t weft_at_ = weft_base_ + weft_detail_lane(block);                               \
                const weft_key_ weft_own_ = weft_at_ < weft_end_ ? (weft_key_)weft_values_[weft_at_] : 0;    \
                weft_key_ weft_total_;                                                                       \
                const weft_key_ weft_before_ = WEFT_DETAIL_PICK_UNSIGNED(weft_detail_before, weft_own_)(     \
                    block, weft_own_, &weft_total_);                                                         \
                if (weft_at_ < weft_end_)                                                                    \
                    weft_values_[weft_at_] =                                                                 \
                        (weft_number_)((weft_key_)weft_sum_ + weft_before_ + ((inclusive) ? weft_own_ : 0)); \
                weft_sum_ = (weft_number_)((weft_key_)weft_sum_ + weft_total_);                              \
            }                                                                                                \
            weft_barrier(block);                                                                             \
        }                                                                                                    \
    WEFT_DETAIL_END_EXPRESSION(weft_sum_)

WEFT_FUNCTION int weft_detail_compare_pairs(uint64_t left_key, int32_t left_value, uint64_t right_key,
                                            int32_t right_value) {
    if (left_key != right_key)
        return left_key < right_key ? -1 : 1;
    return (left_value > right_value) - (left_value < right_value);
}

#define WEFT_DETAIL_COMPARE_PAIRS(left, right)                                       \
    weft_detail_compare_pairs(WEFT_DETAIL_KEY(weft_keys_[left]), weft_values_[left], \
                              WEFT_DETAIL_KEY(weft_keys_[right]), weft_values_[right])

/* With a lane for each pair, a lane counts the pairs that precede its own, and so finds its place. */
#define WEFT_DETAIL_SORT_BY_COUNTING(block)                                              \
    do {                                                                                 \
        const int32_t weft_own_ = weft_detail_lane(block);                               \
        const bool weft_has_pair_ = weft_own_ < weft_end_;                               \
        const weft_number_ weft_key_value_ = weft_has_pair_ ? weft_keys_[weft_own_] : 0; \
        const int32_t weft_value_ = weft_has_pair_ ? weft_values_[weft_own_] : 0;        \
        int32_t weft_place_ = 0;                                                         \
        for (weft_at_ = 0; weft_has_pair_ && weft_at_ < weft_end_; weft_at_++) {         \
            const int weft_order_ = WEFT_DETAIL_COMPARE_PAIRS(weft_at_, weft_own_);      \
            weft_place_ += weft_order_ < (weft_at_ < weft_own_ ? 1 : 0);                 \
        }                                                                                \
        weft_barrier(block);                                                             \
        if (weft_has_pair_) {                                                            \
            weft_keys_[weft_place_] = weft_key_value_;                                   \
            weft_values_[weft_place_] = weft_value_;                                     \
        }                                                                                \
        weft_barrier(block);                                                             \
    } while (0)

/* A bitonic network in the form whose comparators all point upwards, so those past the end can be left out.
 */
#define WEFT_DETAIL_SORT_BY_NETWORK(block)                                                            \
    for (int32_t weft_half_ = 1; weft_half_ < weft_end_; weft_half_ *= 2) {                           \
        for (int32_t weft_gap_ = weft_half_; weft_gap_ > 0; weft_gap_ /= 2) {                         \
            WEFT_DETAIL_EACH_OF_LANE(block, weft_at_, (weft_end_ + weft_gap_) / 2) {                  \
                const int32_t weft_low_ = weft_at_ + (weft_at_ & -weft_gap_);                         \
                const int32_t weft_high_ =                                                            \
                    weft_low_ ^ (weft_gap_ == weft_half_ ? 2 * weft_gap_ - 1 : weft_gap_);            \
                if (weft_high_ < weft_end_ && WEFT_DETAIL_COMPARE_PAIRS(weft_high_, weft_low_) < 0) { \
                    WEFT_DETAIL_SWAP(weft_number_, weft_keys_[weft_low_], weft_keys_[weft_high_]);    \
                    WEFT_DETAIL_SWAP(int32_t, weft_values_[weft_low_], weft_values_[weft_high_]);     \
                }                                                                                     \
            }                                                                                         \
            weft_barrier(block);                                                                      \
        }                                                                                             \
    }

#define WEFT_DETAIL_SWAP(type, left, right) \
    do {                                    \
        const type weft_held_ = (left);     \
        (left) = (right);                   \
        (right) = weft_held_;               \
    } while (0)

/* Beyond this many pairs, a network has fewer steps than counting. */
enum { WEFT_DETAIL_MOST_COUNTED_BY_LANES = 128 };

#define WEFT_DETAIL_SORT(block, keys, values, count)                                        \
    do {                                                                                    \
        __typeof__(&(keys)[0]) const weft_keys_ = (keys);                                   \
        __typeof__(&(values)[0]) const weft_values_ = (values);                             \
        WEFT_DETAIL_OPEN_COLLECTIVE(block, weft_at_, count, *weft_keys_);                   \
        if (weft_end_ <= (block).lanes && weft_end_ <= WEFT_DETAIL_MOST_COUNTED_BY_LANES) { \
            WEFT_DETAIL_SORT_BY_COUNTING(block);                                            \
        } else {                                                                            \
            WEFT_DETAIL_SORT_BY_NETWORK(block)                                              \
        }                                                                                   \
    } while (0)

#endif
