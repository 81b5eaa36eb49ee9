#include "kernels.h"

#include <weft/kernel.h>

/* Once for each block. */
WEFT_KERNEL(add, block, arg) {
    WEFT_ONCE(block)
        weft_atomic_add(arg.total, arg.amount, WEFT_GRID, WEFT_RELAXED);
}

WEFT_KERNEL(keep_odd, block, arg) {
    WEFT_FOR(block, i, weft_rows(arg.source)) {
        if (weft_at(arg.source, number, i) % 2 == 0)
            continue;
        weft_index row = weft_append(arg.target);
        if (weft_fits(arg.target, row))
            weft_at(arg.target, number, row) = weft_at(arg.source, number, i);
        if (weft_reserve_values(arg.target, parts, row, 1))
            weft_value(arg.target, parts, row, 0) = weft_values(arg.source, parts, i)[0];
    }
    WEFT_FOR(block, only, 1)
        weft_pass_overflow(arg.target, arg.source);
}

WEFT_KERNEL(push_numbers, block, arg) {
    WEFT_FOR(block, i, weft_rows(arg.source))
        (void)weft_push(arg.target, parts, i, weft_at(arg.source, number, i));
}

/* For one block: asks for as many rows as the source has, and numbers those that fit. */
WEFT_KERNEL(count_up, block, arg) {
    WEFT_ONCE(block) {
        weft_set_rows(arg.target, 0);
        weft_index first = weft_reserve(arg.target, weft_rows(arg.source));
        for (weft_index i = 0; i < weft_fitted(arg.target, first, weft_rows(arg.source)); i++)
            weft_at(arg.target, number, first + i) = (uint32_t)i;
    }
}
