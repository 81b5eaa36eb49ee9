/* On the check device each lane is a fibre, and a barrier hands over to the next. */
#ifndef WEFT_DETAIL_CHECK_BLOCK_H
#define WEFT_DETAIL_CHECK_BLOCK_H

typedef struct weft_block {
    const weft_cpu_launch *launch;
    uint64_t index, count;
    int lanes;
    weft_check_lane *lane;
} weft_block;

#include "../cpu/grid.h"

#define weft_barrier(block) ((void)(block), weft_detail_check_barrier(WEFT_DETAIL_HERE))

WEFT_FUNCTION int weft_detail_lane(weft_block block) {
    return block.lane->index;
}

WEFT_FUNCTION uint64_t *weft_detail_scratch(weft_block block) {
    return block.lane->scratch;
}

/*
 * A body runs inside a loop that goes round once. Its end and `continue` both pass that loop's step, which
 * closes the guard; `break`, `return` and `goto` do not, and the guard's cleanup finds it open.
 */
WEFT_FUNCTION void weft_detail_require_closed(const char *const *guard) {
    if (*guard)
        weft_detail_check_report_exit(*guard);
}

/* The handler of a fault reads `loop`, so the body must stay between the two stores. */
WEFT_FUNCTION const char *weft_detail_note_loop(weft_block block, const char *where) {
    __asm__ volatile("" ::: "memory");
    block.lane->loop = where;
    __asm__ volatile("" ::: "memory");
    return where;
}

WEFT_FUNCTION const char *weft_detail_enter_body(weft_block block, const char *where) {
    if (block.lane->loop)
        weft_detail_check_report_nesting(where);
    return weft_detail_note_loop(block, where);
}

#define WEFT_DETAIL_GUARD(name) const char *name __attribute__((cleanup(weft_detail_require_closed)))

#define WEFT_DETAIL_BODY_GUARD(name) \
    for (WEFT_DETAIL_GUARD(weft_guard_##name) = WEFT_DETAIL_HERE; weft_guard_##name; weft_guard_##name = NULL)

#define WEFT_DETAIL_LANE_BODY(block, name)                                                       \
    for (WEFT_DETAIL_GUARD(weft_guard_##name) = weft_detail_enter_body(block, WEFT_DETAIL_HERE); \
         weft_guard_##name; weft_guard_##name = weft_detail_note_loop(block, NULL))

#define WEFT_DETAIL_KEEP_ROLLED

#include "../lanes/loops.h"

#endif
