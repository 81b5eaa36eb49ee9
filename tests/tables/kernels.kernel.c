#include "kernels.h"

#include <weft/kernel.h>

WEFT_FUNCTION void write_item(items_view target, weft_index row, uint32_t key) {
    if (weft_fits(target, row)) {
        weft_at(target, key, row) = key;
        weft_at(target, odd, row) = key % 2;
        weft_at(target, place, row)[0] = (float)key;
        weft_at(target, place, row)[1] = 1.0F;
        weft_at(target, room, row) = key % 5;
    }
    if (weft_reserve_values(target, parts, row, key % 4))
        for (uint32_t part = 0; part < key % 4; part++)
            weft_value(target, parts, row, part) = key + part;
}

WEFT_KERNEL(produce, block, arg) {
    WEFT_FOR(block, lane, arg.lanes) {
        weft_index first = arg.each == 1 ? weft_append(arg.target) : weft_reserve(arg.target, arg.each);
        for (uint32_t step = 0; step < arg.each; step++)
            write_item(arg.target, first + step, (uint32_t)lane * arg.each + step);
    }
}

WEFT_KERNEL(transform, block, arg) {
    weft_index rows = weft_rows(arg.source);
    if (weft_block_index(block) == 0) {
        WEFT_ONCE(block) {
            weft_set_rows(arg.target, rows);
            weft_pass_overflow(arg.target, arg.source);
        }
    }
    WEFT_FOR(block, i, weft_fitted(arg.target, 0, rows)) {
        (void)weft_reserve_values(arg.target, parts, i, 0);
        (void)weft_reserve_values(arg.target, unused, i, 0);
        weft_at(arg.target, key, i) = weft_at(arg.source, key, i);
        if (weft_at(arg.source, odd, i))
            continue;
        weft_at(arg.target, place, i)[1] = weft_scalar(arg.source, scale) * weft_at(arg.source, place, i)[0];
        weft_at(arg.target, room, i) =
            weft_at(items_as_const(arg.target), key, i) + weft_at(arg.source, key, rows - 1 - i);
    }
}

WEFT_KERNEL(deal, block, arg) {
    WEFT_FOR(block, number, arg.count)
        if (!weft_push(arg.target, parts, number % arg.rows, (uint32_t)number))
            (void)weft_atomic_add(arg.refused, 1U, WEFT_GRID, WEFT_RELAXED);
}
