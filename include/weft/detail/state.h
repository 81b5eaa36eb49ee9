/*
 * What the states of lanes and of rows share on all targets. A target gives:
 *
 *   WEFT_DETAIL_STATE(type, storage, slots)     declares `storage`, which holds a zeroed `type` for each slot
 *   WEFT_DETAIL_BIND(storage, slot, name)       makes `name` that slot's value in the statement that follows
 *   WEFT_DETAIL_LANE_SLOTS                      a slot for each lane where they are a loop, and else one
 *   WEFT_DETAIL_SLOT_OF(lane)                   that lane's slot
 *   WEFT_DETAIL_EACH_LANE(block, lane)          the loop over the lanes, and likewise its _2D form
 *
 * A macro that stands before the user's statement can declare a variable only in a loop, so these are made of
 * loops that go round once. `continue` leaves them all by their last step.
 */
#ifndef WEFT_DETAIL_STATE_H
#define WEFT_DETAIL_STATE_H

/* Runs the statement that follows if `condition` holds. An `if` would capture the user's `else`. */
#define WEFT_DETAIL_WHEN(flag, condition) for (int flag = (condition); flag; flag = 0)

/* Declares `name` for the statement that follows. */
#define WEFT_DETAIL_LET(type, name, value) WEFT_DETAIL_LET_NOW(type, name, value)
#define WEFT_DETAIL_LET_NOW(type, name, value)      \
    for (int weft_let_##name = 1; weft_let_##name;) \
        for (type name __attribute__((unused)) = (value); weft_let_##name; weft_let_##name = 0)

/* Runs the given statements, and then the statement that follows. */
#define WEFT_DETAIL_AFTER(flag, ...) \
    for (int flag = WEFT_DETAIL_BEGIN_EXPRESSION __VA_ARGS__ WEFT_DETAIL_END_EXPRESSION(1); flag; flag = 0)

/* `name` is expanded before it is pasted, here as everywhere, because the OpenCL form renames some words. */
#define WEFT_DETAIL_NAMED_STATE(type, prefix, name, slots) WEFT_DETAIL_STATE(type, prefix##name, slots)

/* Binds each state that follows the head of the list, from the storage named `prefix` and its name. */
#define WEFT_DETAIL_WITH_STATES(prefix, slot, ...) \
    WEFT_DETAIL_MAP_REST(WEFT_DETAIL_WITH_STATE, (prefix, slot), __VA_ARGS__)
#define WEFT_DETAIL_WITH_STATE(place, name) \
    WEFT_DETAIL_CALL(WEFT_DETAIL_WITH_STATE_AT, WEFT_DETAIL_UNWRAP place, name)
#define WEFT_DETAIL_WITH_STATE_AT(prefix, slot, name) WEFT_DETAIL_BIND(prefix##name, slot, name)

#define WEFT_DETAIL_DIVISOR_OF_LANES(width)                                                                 \
    (WEFT_DETAIL_REQUIRE(WEFT_DETAIL_LANE_COUNT % (width) == 0, "the width must divide the block's lanes"), \
     (int)(width))

#endif
