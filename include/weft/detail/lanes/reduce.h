/*
 * The reduction of detail/reduce.h where lanes are threads. A value crosses between lanes a word at a time,
 * through two functions of the target that all lanes call together:
 *
 *   weft_detail_word_of_lane(block, word, lane)    the word of that lane, modulo 32, of the caller's warp
 *   weft_detail_word_of_warp(block, word, warp)    the word of that warp's first lane
 */
#ifndef WEFT_DETAIL_LANES_REDUCE_H
#define WEFT_DETAIL_LANES_REDUCE_H

#define WEFT_DETAIL_FETCH(block, target, source, word_of, from)                              \
    do {                                                                                     \
        union {                                                                              \
            uint64_t words[(sizeof(weft_term_) + 7) / 8];                                    \
            weft_term_ whole;                                                                \
        } weft_box_ = {{0}};                                                                 \
        weft_box_.whole = (source);                                                          \
        WEFT_UNROLL                                                                          \
        for (size_t weft_word_ = 0; weft_word_ < sizeof weft_box_ / 8; weft_word_++)         \
            weft_box_.words[weft_word_] = word_of(block, weft_box_.words[weft_word_], from); \
        (target) = weft_box_.whole;                                                          \
    } while (0)

/* Folds the first `width` lanes of each warp into its first, if `filled` of them hold something. */
#define WEFT_DETAIL_FOLD_WARP(block, own, width, filled, combine)                                        \
    for (int32_t weft_gap_ = (width) / 2; weft_gap_ > 0; weft_gap_ /= 2) {                               \
        weft_term_ weft_other_;                                                                          \
        WEFT_DETAIL_FETCH(block, weft_other_, own, weft_detail_word_of_lane, weft_in_warp_ + weft_gap_); \
        if (weft_in_warp_ < weft_gap_ && weft_in_warp_ + weft_gap_ < (filled))                           \
            (own) = combine(own, weft_other_);                                                           \
    }

/* A block with fewer lanes than slots takes the slots in turns. Lane k of every warp collects group k's
 * result. */
#define WEFT_DETAIL_REDUCE_IN_LANES(block, i, value, combine)                                               \
    const int32_t weft_in_warp_ = weft_detail_lane(block) % WEFT_WARP_LANES;                                \
    for (int32_t weft_base_ = 0; weft_base_ < WEFT_DETAIL_REDUCTION_SLOTS && weft_base_ < weft_used_;       \
         weft_base_ += (block).lanes) {                                                                     \
        const int32_t weft_slot_ = weft_base_ + weft_detail_lane(block);                                    \
        weft_term_ weft_own_ = weft_identity_;                                                              \
        for ((i) = weft_slot_ < weft_used_ ? weft_slot_ : weft_end_; (i) < weft_end_;                       \
             (i) += WEFT_DETAIL_REDUCTION_SLOTS) {                                                          \
            const weft_term_ weft_next_ = (value);                                                          \
            weft_own_ = combine(weft_own_, weft_next_);                                                     \
        }                                                                                                   \
        WEFT_DETAIL_FOLD_WARP(block, weft_own_, WEFT_WARP_LANES, weft_used_ - (weft_slot_ - weft_in_warp_), \
                              combine)                                                                      \
        const int32_t weft_warp_ = weft_in_warp_ - weft_base_ / WEFT_WARP_LANES;                            \
        const bool weft_collects_ = weft_warp_ >= 0 && weft_warp_ < (block).lanes / WEFT_WARP_LANES;        \
        WEFT_DETAIL_FETCH(block, weft_own_, weft_own_, weft_detail_word_of_warp,                            \
                          weft_collects_ ? weft_warp_ : 0);                                                 \
        if (weft_collects_)                                                                                 \
            weft_result_ = weft_own_;                                                                       \
    }                                                                                                       \
    WEFT_DETAIL_FOLD_WARP(block, weft_result_, WEFT_DETAIL_REDUCTION_GROUPS,                                \
                          (weft_used_ + WEFT_WARP_LANES - 1) / WEFT_WARP_LANES, combine)                    \
    WEFT_DETAIL_FETCH(block, weft_result_, weft_result_, weft_detail_word_of_lane, 0);

#endif
