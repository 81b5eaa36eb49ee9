/* The steps around the sort that put loose cells in order and add up the repeated ones. */
#include "alarm.h"
#include "kernels.h"
#include "wide.h"

WEFT_FUNCTION uint64_t key_of(key_cells_arguments arg, weft_index cell) {
    const uint32_t module = weft_at(arg.loose, module, cell), channel = weft_at(arg.loose, channel, cell);
    if (module < weft_rows(arg.modules)) {
        const uint32_t u_channels = weft_at(arg.modules, u_channels, module);
        const uint32_t ch0 = channel & 0xFFFF, ch1 = channel >> 16;
        if (u_channels == 0)
            return arg.no_key;
        if (ch0 < u_channels && ch1 < weft_at(arg.modules, v_channels, module) &&
            is_charge(weft_at(arg.loose, value, cell)))
            return weft_at(arg.module_keys, first, module) + (uint64_t)ch1 * u_channels + ch0;
    }
    RAISE_ALARM(arg.alarms, has_bad_row);
    return arg.no_key;
}

WEFT_KERNEL(key_cells, block, arg) {
    WEFT_FOR(block, cell, weft_rows(arg.loose)) {
        weft_at(arg.order, key, cell) = key_of(arg, cell);
        weft_at(arg.order, row, cell) = (uint32_t)cell;
        weft_at(arg.places, row, cell) = WEFT_TRACK_NO_ROW;
    }
    WEFT_FOR(block, once, 1) {
        weft_set_rows(arg.order, weft_rows(arg.loose));
        weft_set_rows(arg.places, weft_rows(arg.loose));
    }
}

WEFT_KERNEL(mark_distinct_cells, block, arg) {
    WEFT_FOR(block, place, weft_rows(arg.order)) {
        const uint64_t key = weft_at(arg.order, key, place);
        weft_at(arg.order, is_first, place) =
            key != arg.no_key && (place == 0 || key != weft_at(arg.order, key, place - 1));
        weft_at(arg.order, value, place) = weft_at(arg.loose, value, weft_at(arg.order, row, place));
    }
}

/* A Shell sort, so that one lane can cope even if a cell is repeated very many times. */
WEFT_FUNCTION void sort_values(cell_order_view order, weft_index first, weft_index end) {
    for (weft_index gap = end - first; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (weft_index next = first + gap; next < end; next++) {
            const float value = weft_at(order, value, next);
            weft_index place = next;
            for (; place >= first + gap && weft_at(order, value, place - gap) > value; place -= gap)
                weft_at(order, value, place) = weft_at(order, value, place - gap);
            weft_at(order, value, place) = value;
        }
    }
}

/* Adding in order of size makes the sum the same for any order of the rows. */
WEFT_FUNCTION void merge_repeats(merge_cells_arguments arg, weft_index cell) {
    const weft_index first = weft_at(arg.firsts, row, cell), count = weft_rows(arg.order);
    weft_index end = first + 1;
    while (end < count && weft_at(arg.order, key, end) == weft_at(arg.order, key, first))
        end++;
    sort_values(arg.order, first, end);
    wide sum = widen(0.0F);
    for (weft_index place = first; place < end; place++) {
        sum = wide_add(sum, widen(weft_at(arg.order, value, place)));
        weft_at(arg.places, row, weft_at(arg.order, row, place)) = (uint32_t)cell;
    }
    const uint32_t source = weft_at(arg.order, row, first);
    weft_at(arg.cells, module, cell) = weft_at(arg.loose, module, source);
    weft_at(arg.cells, channel, cell) = weft_at(arg.loose, channel, source);
    weft_at(arg.cells, value, cell) = narrow(sum);
}

WEFT_KERNEL(merge_cells, block, arg) {
    WEFT_FOR(block, cell, weft_rows(arg.firsts)) {
        merge_repeats(arg, cell);
    }
    WEFT_FOR(block, once, 1) {
        weft_set_rows(arg.cells, weft_rows(arg.firsts));
    }
}
