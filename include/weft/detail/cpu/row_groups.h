/* Groups of rows on a CPU: the steps are the outer loop, and the group's rows the inner one, which is
 * vectorised. */
#ifndef WEFT_DETAIL_CPU_ROW_GROUPS_H
#define WEFT_DETAIL_CPU_ROW_GROUPS_H

#include "slots.h"

/* In the mask `stepping`, a slot has all bits set if its row takes part in the present step. */

WEFT_FUNCTION int32_t weft_detail_open_group(int32_t *stepping, weft_index rows_left) {
    const int32_t rows = (int32_t)weft_detail_smaller(rows_left, WEFT_DETAIL_ROW_SLOTS);
    WEFT_DETAIL_EACH_SLOT(slot, WEFT_DETAIL_ROW_SLOTS)
        stepping[slot] = -(slot < rows);
    return rows;
}

WEFT_FUNCTION int32_t weft_detail_copy_slots(int32_t *target, const int32_t *source) {
    WEFT_DETAIL_EACH_SLOT(slot, WEFT_DETAIL_ROW_SLOTS)
        target[slot] = source[slot];
    return 1;
}

/* Takes out the rows that have reached their end, and says whether any is left. */
WEFT_FUNCTION bool weft_detail_begin_step(int32_t *stepping, const int32_t *ends, int32_t step) {
    /* Without this, gcc lifts the states out of memory for all the steps, and then spills them with a flag
     * each. */
    __asm__ volatile("" ::: "memory");
    WEFT_DETAIL_EACH_SLOT(slot, WEFT_DETAIL_ROW_SLOTS)
        stepping[slot] &= -(step < ends[slot]);
    return weft_detail_slot_bits(stepping) != 0;
}

/* Gives each slot its own number if its row takes part, and else that of one that does. Says whether any
 * does. */
WEFT_FUNCTION bool weft_detail_find_sources(uint32_t *sources, const int32_t *stepping) {
    const uint32_t bits = weft_detail_slot_bits(stepping);
    if (bits == 0)
        return false;
    const int32_t spare = __builtin_ctz(bits);
    WEFT_DETAIL_EACH_SLOT(slot, WEFT_DETAIL_ROW_SLOTS)
        sources[slot] = (uint32_t)(stepping[slot] ? slot : spare);
    return true;
}

/* weft_depth_ counts the WEFT_ROW_STEPS around a statement, and is a constant to the optimiser. */
#define WEFT_DETAIL_ROW_GROUPS(block, count)                                                              \
    for (weft_index                                                                                       \
             weft_row_count_ = WEFT_DETAIL_STEPS(count),                                                  \
             weft_first_row_ = weft_detail_share_of(block, weft_row_count_, WEFT_DETAIL_ROW_SLOTS).first, \
             weft_end_row_ = weft_detail_share_of(block, weft_row_count_, WEFT_DETAIL_ROW_SLOTS).end;     \
         weft_first_row_ < weft_end_row_; weft_first_row_ += WEFT_DETAIL_ROW_SLOTS)                       \
        for (int32_t weft_stepping_[WEFT_DETAIL_ROW_SLOTS],                                               \
             weft_depth_ __attribute__((unused)) = 0,                                                     \
                         weft_group_rows_ __attribute__((unused)) =                                       \
                             weft_detail_open_group(weft_stepping_, weft_end_row_ - weft_first_row_),     \
                         weft_in_group_ = 1;                                                              \
             weft_in_group_; weft_in_group_ = 0)

/*
 * Outside the steps the loop ends at the group's last row, and needs no mask. The cursor tells weft_at the
 * row's tile, as in WEFT_FOR.
 */
#define WEFT_DETAIL_EACH_ROW(block, i, ...)                                                                  \
    WEFT_DETAIL_LET(const weft_index, weft_slots_, weft_depth_ ? WEFT_DETAIL_ROW_SLOTS : weft_group_rows_)   \
    WEFT_DETAIL_VECTOR_LOOP                                                                                  \
    for (weft_index weft_slot_ = 0; weft_slot_ < weft_slots_; weft_slot_++)                                  \
        for (weft_index i __attribute__((unused)) = weft_first_row_ + weft_slot_,                            \
                          weft_cursor_first __attribute__((unused)) = (block).has_tiles ? weft_first_row_    \
                                                                                        : 0,                 \
                          weft_cursor_row __attribute__((unused)) = i * (block).has_tiles, weft_in_row_ = 1; \
             weft_in_row_; weft_in_row_ = 0)                                                                 \
            for (int32_t weft_is_stepping_ = weft_stepping_[weft_slot_], weft_in_slot_ = 1; weft_in_slot_;   \
                 weft_stepping_[weft_slot_] = weft_is_stepping_, weft_in_slot_ = 0)                          \
                WEFT_DETAIL_WITH_STATES(weft_row_state_, weft_slot_, __VA_ARGS__)                            \
    WEFT_DETAIL_WHEN(weft_takes_part_, !weft_depth_ || weft_is_stepping_)

/* A row that stops within these steps takes part again after them. */
#define WEFT_DETAIL_ROW_STEPS(block, i, step, first, ...)                                                   \
    for (int32_t weft_before_##step[WEFT_DETAIL_ROW_SLOTS],                                                 \
         weft_ends_##step[WEFT_DETAIL_ROW_SLOTS] = {0},                                                     \
         weft_steps_of_##step = weft_detail_copy_slots(weft_before_##step, weft_stepping_);                 \
         weft_steps_of_##step;                                                                              \
         weft_steps_of_##step = !weft_detail_copy_slots(weft_stepping_, weft_before_##step), weft_depth_--) \
        WEFT_DETAIL_AFTER(weft_ended_##step, WEFT_DETAIL_EACH_ROW(block, i, __VA_ARGS__)                    \
                                                 weft_ends_##step[weft_slot_] =                             \
                                                     (int32_t)(WEFT_DETAIL_HEAD(__VA_ARGS__));              \
                          weft_depth_++;)                                                                   \
    for (int32_t step = (first); weft_detail_begin_step(weft_stepping_, weft_ends_##step, step); step++)

/*
 * A branch for each row would be mispredicted whenever one ends. So a row that takes no part fetches what
 * another does, and nothing uses that.
 */
#define WEFT_DETAIL_EACH_SOURCE(together, i, ...)                                         \
    WEFT_UNROLL_BY(together)                                                              \
    for (weft_index weft_slot_ = 0; weft_slot_ < WEFT_DETAIL_ROW_SLOTS; weft_slot_++)     \
        WEFT_DETAIL_LET(const weft_index, i, weft_first_row_ + weft_sources_[weft_slot_]) \
    WEFT_DETAIL_WITH_STATES(weft_row_state_, weft_sources_[weft_slot_], __VA_ARGS__)

/* How far the fetch of a small value is unrolled. Each figure gave the fastest Kalman fit. */
#ifdef __AVX512F__
#define WEFT_DETAIL_FETCHED_TOGETHER 16
#else
#define WEFT_DETAIL_FETCHED_TOGETHER 4
#endif

/* Values of two words, or of whole quads, are moved whole, and then transposed by shuffles. Others are moved
 * word by word. */
#define WEFT_DETAIL_ROW_FETCH(block, i, type, name, ...)                                               \
    WEFT_ROW_STATE(type, name);                                                                        \
    do {                                                                                               \
        const size_t weft_words_ = sizeof(type) / weft_row_state_##name##_word;                        \
        const bool weft_has_quads_ = weft_row_state_##name##_word == 4 && sizeof(type) % 16 == 0 &&    \
                                     sizeof(type) / 16 <= WEFT_DETAIL_MOST_QUADS;                      \
        uint32_t weft_sources_[WEFT_DETAIL_ROW_SLOTS];                                                 \
        (void)(block);                                                                                 \
        if (!weft_detail_find_sources(weft_sources_, weft_stepping_))                                  \
            break;                                                                                     \
        if (weft_words_ == 2 || weft_words_ == 4 || weft_has_quads_) {                                 \
            _Alignas(64) type weft_fetched_[WEFT_DETAIL_ROW_SLOTS];                                    \
            WEFT_DETAIL_EACH_SOURCE(WEFT_DETAIL_FETCHED_TOGETHER, i, __VA_ARGS__)                      \
            weft_fetched_[weft_slot_] = (WEFT_DETAIL_HEAD(__VA_ARGS__));                               \
            if (weft_has_quads_ &&                                                                     \
                weft_detail_transpose_quads(weft_row_state_##name, weft_fetched_, sizeof(type) / 16))  \
                break;                                                                                 \
            WEFT_DETAIL_EACH_SLOT(weft_slot_, WEFT_DETAIL_ROW_SLOTS)                                   \
                WEFT_DETAIL_STORE_STATE(weft_row_state_##name, weft_slot_, weft_fetched_[weft_slot_]); \
        } else {                                                                                       \
            WEFT_DETAIL_EACH_SOURCE(4, i, __VA_ARGS__)                                                 \
            WEFT_DETAIL_BIND(weft_row_state_##name, weft_slot_, name)                                  \
            name = (WEFT_DETAIL_HEAD(__VA_ARGS__));                                                    \
        }                                                                                              \
    } while (0)

#endif
