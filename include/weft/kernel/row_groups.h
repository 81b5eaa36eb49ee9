/**
 * Rows that each need an inner loop of their own length, such as tracks with their hits. A GPU gives each row
 * a lane, which runs the whole inner loop. A CPU takes a vector of rows through the steps together.
 *
 *     WEFT_ROW_GROUPS(block, weft_rows(arg.tracks)) {
 *         WEFT_ROW_STATE(fit, state);
 *         WEFT_ROW_STEPS(block, i, step, 0, weft_count(arg.tracks, hits, i)) {
 *             WEFT_ROW_FETCH(block, i, hit, next, weft_value(arg.tracks, hits, i, step));
 *             WEFT_EACH_ROW(block, i, state, next)
 *                 update(&state, next);
 *         }
 *         WEFT_EACH_ROW(block, i, state)
 *             weft_at(arg.tracks, chi2, i) = state.chi2;
 *     }
 *
 * Each macro declares the row's index `i`, a weft_index, for its own expressions or body. `states...` lists
 * the row states that those use. They may stand in a helper too.
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_ROW_GROUPS_H
#define WEFT_KERNEL_ROW_GROUPS_H

#include "state.h"
#include WEFT_DETAIL_TARGET_HEADER(row_groups.h)

/**
 * Spreads the rows `0 .. count - 1` over the grid, and runs its body, which is uniform code, for one group of
 * them at a time. The size of a group is the device's choice. Launch it with weft_cover(count).
 */
#define WEFT_ROW_GROUPS(block, count) WEFT_DETAIL_ROW_GROUPS(block, count)

/** Gives each row of the group a `name` of any `type`, an array's too. It starts as zero. */
#define WEFT_ROW_STATE(type, name) WEFT_DETAIL_NAMED_STATE(type, weft_row_state_, name, WEFT_DETAIL_ROW_SLOTS)

/**
 * WEFT_EACH_ROW(block, i, states...) is a lane loop over the group's rows; within WEFT_ROW_STEPS, over those
 * that take this step.
 */
#define WEFT_EACH_ROW(block, ...) WEFT_DETAIL_EACH_ROW(block, WEFT_DETAIL_HEAD(__VA_ARGS__), __VA_ARGS__)

/**
 * WEFT_ROW_STEPS(block, i, step, first, end, states...) counts the int32_t `step` from `first`, which all
 * rows share, up to each row's own `end`, which is evaluated once. Its body holds only the macros of this
 * header and constants.
 */
#define WEFT_ROW_STEPS(block, i, step, first, ...) WEFT_DETAIL_ROW_STEPS(block, i, step, first, __VA_ARGS__)

/**
 * WEFT_ROW_FETCH(block, i, type, name, value, states...) declares the row state `name`, and sets it to
 * `value`, which must have no side effects. It is for reads from scattered addresses, which would keep a
 * WEFT_EACH_ROW scalar.
 */
#define WEFT_ROW_FETCH(block, i, type, name, ...) WEFT_DETAIL_ROW_FETCH(block, i, type, name, __VA_ARGS__)

/**
 * For the body of a WEFT_EACH_ROW. Once that body has ended, the row leaves the innermost WEFT_ROW_STEPS,
 * whose counter is `step`.
 */
#define weft_stop_steps(step) ((void)WEFT_DETAIL_JOIN(weft_steps_of_, step), (void)(weft_is_stepping_ = 0))

#endif
