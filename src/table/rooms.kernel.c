/* Until the last kernel, the start and count of a stretch's first row hold the halves of a sum: no scratch.
 */
#include "rooms_plan.h"

#include <weft/kernel.h>
#include <weft/schema.h>

enum { SCAN_LANES = 256 };

typedef struct rooms_work {
    WEFT_GLOBAL weft_table_header *header;
    WEFT_GLOBAL weft_jagged_header *values;
    WEFT_GLOBAL uint32_t *starts, *counts;
    const WEFT_GLOBAL weft_table_header *source;
    weft_rooms_plan plan;
    weft_index asked, rows, stretches; /* `rows` of those asked for fit */
} rooms_work;

WEFT_FUNCTION rooms_work find_work(WEFT_GLOBAL char *target, const WEFT_GLOBAL char *source,
                                   weft_rooms_plan plan) {
    weft_index stride = weft_detail_part_bytes(plan.capacity * sizeof(uint32_t));
    WEFT_GLOBAL char *extents = target + weft_detail_part_bytes(plan.head_bytes) + 2 * stride * plan.jagged;
    rooms_work work;
    work.header = (WEFT_GLOBAL weft_table_header *)target;
    work.values = (WEFT_GLOBAL weft_jagged_header *)(work.header + 1) + plan.jagged;
    work.starts = (WEFT_GLOBAL uint32_t *)extents;
    work.counts = (WEFT_GLOBAL uint32_t *)(extents + stride);
    work.source = (const WEFT_GLOBAL weft_table_header *)source;
    work.plan = plan;
    work.asked = weft_detail_smaller(work.source->count, plan.source_capacity);
    work.rows = weft_detail_smaller(work.asked, plan.capacity);
    work.stretches = (work.rows + WEFT_ROOMS_STRETCH - 1) / WEFT_ROOMS_STRETCH;
    return work;
}

WEFT_FUNCTION uint32_t room_of(rooms_work work, weft_index row) {
    weft_index offset =
        work.plan.tile_rows == 1
            ? row * work.plan.tile_stride
            : weft_detail_row_offset(row, WEFT_TILE_ROWS, work.plan.tile_stride, sizeof(uint32_t));
    return *(const WEFT_GLOBAL uint32_t *)((const WEFT_GLOBAL char *)work.source + work.plan.rooms_offset +
                                           offset);
}

WEFT_FUNCTION weft_index stretch_end(rooms_work work, weft_index stretch) {
    return weft_detail_smaller(work.rows, (stretch + 1) * WEFT_ROOMS_STRETCH);
}

WEFT_FUNCTION uint64_t load_sum(rooms_work work, weft_index stretch) {
    return (uint64_t)work.counts[stretch * WEFT_ROOMS_STRETCH] << 32 |
           work.starts[stretch * WEFT_ROOMS_STRETCH];
}

WEFT_FUNCTION void store_sum(rooms_work work, weft_index stretch, uint64_t sum) {
    work.starts[stretch * WEFT_ROOMS_STRETCH] = (uint32_t)sum;
    work.counts[stretch * WEFT_ROOMS_STRETCH] = (uint32_t)(sum >> 32);
}

WEFT_KERNEL(weft_rooms_sum, block, arg) {
    rooms_work work = find_work(arg.target, arg.source, arg.plan);
    weft_view_base base = {arg.target, arg.plan.capacity, 0, 0, 0};
    weft_index old_rows = work.header->count;
    WEFT_FOR(block, stretch, work.stretches) {
        weft_index first = stretch * WEFT_ROOMS_STRETCH, end = stretch_end(work, stretch);
        weft_index first_new = old_rows > first ? weft_detail_smaller(old_rows, end) : first;
        weft_detail_empty_extents(base, arg.plan.head_bytes, arg.plan.jagged_count, first_new,
                                  end - first_new);
        uint64_t sum = 0;
        for (weft_index row = first; row < end; row++)
            sum += room_of(work, row);
        store_sum(work, stretch, sum);
    }
}

typedef struct scan_sums {
    uint64_t fitted[SCAN_LANES], surplus[SCAN_LANES];
} scan_sums;

WEFT_FUNCTION void finish_sums(rooms_work work, WEFT_SHARED scan_sums *sums) {
    uint64_t fitted = 0, surplus = 0;
    for (int lane = 0; lane < SCAN_LANES; lane++) {
        uint64_t own = sums->fitted[lane];
        sums->fitted[lane] = fitted;
        fitted += own;
        surplus += sums->surplus[lane];
    }
    weft_table_header source = *work.source;
    weft_jagged_header values = {fitted + surplus, 0, work.rows, fitted};
    *work.values = values;
    work.header->count = work.asked;
    work.header->lost = source.lost + source.count - work.asked;
    work.header->dropped |= values.count > work.plan.value_capacity;
    work.header->inherited |= source.dropped | source.inherited;
}

/* One block. */
WEFT_KERNEL_WITH(weft_rooms_scan, block, arg, SCAN_LANES, scan_sums, sums) {
    rooms_work work = find_work(arg.target, arg.source, arg.plan);
    weft_index each = (work.stretches + SCAN_LANES - 1) / SCAN_LANES;
    WEFT_LANES(block, lane, (weft_index)SCAN_LANES) {
        uint64_t fitted = 0, surplus = 0;
        weft_index end = weft_detail_smaller(work.stretches, (lane + 1) * each);
        for (weft_index stretch = lane * each; stretch < end; stretch++)
            fitted += load_sum(work, stretch);
        for (weft_index row = work.rows + lane; row < work.asked; row += SCAN_LANES)
            surplus += room_of(work, row);
        sums->fitted[lane] = fitted;
        sums->surplus[lane] = surplus;
    }
    weft_barrier(block);
    WEFT_ONCE(block)
        finish_sums(work, sums);
    weft_barrier(block);
    WEFT_LANES(block, lane, (weft_index)SCAN_LANES) {
        uint64_t before = sums->fitted[lane];
        weft_index end = weft_detail_smaller(work.stretches, (lane + 1) * each);
        for (weft_index stretch = lane * each; stretch < end; stretch++) {
            uint64_t own = load_sum(work, stretch);
            store_sum(work, stretch, before);
            before += own;
        }
    }
}

WEFT_KERNEL(weft_rooms_place, block, arg) {
    rooms_work work = find_work(arg.target, arg.source, arg.plan);
    WEFT_FOR(block, stretch, work.stretches) {
        uint64_t start = load_sum(work, stretch);
        for (weft_index row = stretch * WEFT_ROOMS_STRETCH; row < stretch_end(work, stretch); row++) {
            uint64_t end = start + room_of(work, row);
            work.starts[row] = end <= arg.plan.value_capacity ? (uint32_t)start : 0;
            work.counts[row] = 0;
            if (start <= arg.plan.value_capacity && end > arg.plan.value_capacity) {
                work.values->roomy_rows = row;
                work.values->roomy_values = start;
            }
            start = end;
        }
    }
}
