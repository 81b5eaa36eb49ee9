/*
 * The reduction of reduce.h where a block's lanes are a loop. The target gives the array of slots:
 * WEFT_DETAIL_SLOTS(type, slots) declares it, and WEFT_DETAIL_GET_SLOT and WEFT_DETAIL_SET_SLOT copy between
 * a slot and a variable. WEFT_DETAIL_KEEP_STORED(variable) keeps the stores to a variable that nothing reads.
 */
#ifndef WEFT_DETAIL_REDUCE_IN_LOOPS_H
#define WEFT_DETAIL_REDUCE_IN_LOOPS_H

#define WEFT_DETAIL_COMBINE_SLOTS(target, source, combine)      \
    do {                                                        \
        weft_term_ weft_left_, weft_right_;                     \
        WEFT_DETAIL_GET_SLOT(weft_slots_, target, weft_left_);  \
        WEFT_DETAIL_GET_SLOT(weft_slots_, source, weft_right_); \
        weft_left_ = combine(weft_left_, weft_right_);          \
        WEFT_DETAIL_SET_SLOT(weft_slots_, target, weft_left_);  \
    } while (0)

/*
 * Where the loop over the slots cannot be vectorised, the fields of a term still can be. gcc looks for that
 * only behind stores that lie side by side, so the last term is stored whole, for WEFT_DETAIL_KEEP_STORED to
 * keep.
 */
#define WEFT_DETAIL_FILL_SLOTS(i, value, combine)                                                            \
    for (int32_t weft_slot_ = 0; weft_slot_ < weft_used_; weft_slot_++)                                      \
        WEFT_DETAIL_SET_SLOT(weft_slots_, weft_slot_, weft_result_);                                         \
    for (int32_t weft_base_ = 0; weft_base_ < weft_end_; weft_base_ += WEFT_DETAIL_REDUCTION_SLOTS) {        \
        const int32_t weft_filled_ = weft_min(weft_end_ - weft_base_, (int32_t)WEFT_DETAIL_REDUCTION_SLOTS); \
        weft_term_ weft_last_ = weft_identity_;                                                              \
        WEFT_DETAIL_INDEPENDENT                                                                              \
        for (int32_t weft_slot_ = 0; weft_slot_ < weft_filled_; weft_slot_++) {                              \
            (i) = weft_base_ + weft_slot_;                                                                   \
            const weft_term_ weft_next_ = (value);                                                           \
            weft_term_ weft_own_;                                                                            \
            WEFT_DETAIL_GET_SLOT(weft_slots_, weft_slot_, weft_own_);                                        \
            weft_own_ = combine(weft_own_, weft_next_);                                                      \
            WEFT_DETAIL_SET_SLOT(weft_slots_, weft_slot_, weft_own_);                                        \
            weft_last_ = weft_next_;                                                                         \
        }                                                                                                    \
        const weft_term_ weft_stored_ = weft_last_;                                                          \
        WEFT_DETAIL_KEEP_STORED(weft_stored_);                                                               \
    }

#define WEFT_DETAIL_FOLD_SLOTS(combine)                                                          \
    for (int32_t weft_gap_ = WEFT_WARP_LANES / 2; weft_gap_ > 0; weft_gap_ /= 2) {               \
        for (int32_t weft_base_ = 0; weft_base_ < weft_used_; weft_base_ += WEFT_WARP_LANES) {   \
            const int32_t weft_stop_ = weft_min(weft_base_ + weft_gap_, weft_used_ - weft_gap_); \
            WEFT_DETAIL_INDEPENDENT                                                              \
            for (int32_t weft_slot_ = weft_base_; weft_slot_ < weft_stop_; weft_slot_++)         \
                WEFT_DETAIL_COMBINE_SLOTS(weft_slot_, weft_slot_ + weft_gap_, combine);          \
        }                                                                                        \
    }                                                                                            \
    for (int32_t weft_gap_ = WEFT_DETAIL_REDUCTION_SLOTS / 2; weft_gap_ >= WEFT_WARP_LANES;      \
         weft_gap_ /= 2) {                                                                       \
        const int32_t weft_stop_ = weft_min(weft_gap_, weft_used_ - weft_gap_);                  \
        for (int32_t weft_slot_ = 0; weft_slot_ < weft_stop_; weft_slot_ += WEFT_WARP_LANES)     \
            WEFT_DETAIL_COMBINE_SLOTS(weft_slot_, weft_slot_ + weft_gap_, combine);              \
    }

#define WEFT_DETAIL_REDUCE_IN_LOOPS(block, i, value, combine) \
    if (weft_used_ > 0) {                                     \
        WEFT_DETAIL_SLOTS(weft_term_, weft_slots_);           \
        WEFT_DETAIL_FILL_SLOTS(i, value, combine)             \
        WEFT_DETAIL_FOLD_SLOTS(combine)                       \
        WEFT_DETAIL_GET_SLOT(weft_slots_, 0, weft_result_);   \
    }

#endif
