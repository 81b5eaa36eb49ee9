/* Groups of rows, for targets whose lanes are threads: a row for each lane, and its steps are that lane's own
 * loop. */
#ifndef WEFT_DETAIL_LANES_ROW_GROUPS_H
#define WEFT_DETAIL_LANES_ROW_GROUPS_H

#define WEFT_DETAIL_ROW_SLOTS 1

/* Lanes past the last row stay in the loop, since its body may hold barriers. */
#define WEFT_DETAIL_ROW_GROUPS(block, count)                                                          \
    WEFT_DETAIL_KEEP_ROLLED                                                                           \
    for (weft_index weft_first_row_ = weft_block_index(block) * (block).lanes,                        \
                    weft_end_row_ = WEFT_DETAIL_STEPS(count);                                         \
         weft_first_row_ < weft_end_row_; weft_first_row_ += weft_block_count(block) * (block).lanes) \
        WEFT_DETAIL_LET(const weft_index, weft_own_row_, weft_first_row_ + weft_detail_lane(block))   \
    WEFT_DETAIL_LET(bool, weft_is_stepping_, weft_own_row_ < weft_end_row_)

#define WEFT_DETAIL_EACH_ROW(block, i, ...)                                \
    WEFT_DETAIL_THEN_MEET                                                  \
    WEFT_DETAIL_WHEN(weft_takes_part_, ((void)(block), weft_is_stepping_)) \
    WEFT_DETAIL_LET(const weft_index, i, weft_own_row_)                    \
    WEFT_DETAIL_WITH_STATES(weft_row_state_, 0, __VA_ARGS__)               \
    WEFT_DETAIL_LANE_BODY(block, row)

/* A row that stops within these steps takes part again after them. */
#define WEFT_DETAIL_ROW_STEPS(block, i, step, first, ...)                                                  \
    WEFT_DETAIL_THEN_MEET                                                                                  \
    for (int32_t weft_steps_of_##step = weft_is_stepping_, weft_end_##step = 0; weft_steps_of_##step;      \
         weft_steps_of_##step = 0, weft_is_stepping_ = true)                                               \
        WEFT_DETAIL_AFTER(weft_ended_##step, WEFT_DETAIL_EACH_ROW(block, i, __VA_ARGS__) weft_end_##step = \
                                                 (int32_t)(WEFT_DETAIL_HEAD(__VA_ARGS__));)                \
    for (int32_t step = (first); weft_is_stepping_ && step < weft_end_##step; step++)

#define WEFT_DETAIL_ROW_FETCH(block, i, type, name, ...) \
    WEFT_ROW_STATE(type, name);                          \
    WEFT_DETAIL_EACH_ROW(block, i, __VA_ARGS__, name)    \
    name = (WEFT_DETAIL_HEAD(__VA_ARGS__))

#endif
