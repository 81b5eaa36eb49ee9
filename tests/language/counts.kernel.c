#include <weft/kernel.h>
#include <weft/schema.h>

#define LISTS(SCALAR, COLUMN, JAGGED) JAGGED(int32_t, members)
WEFT_TABLE(lists, LISTS, WEFT_SOA);

#define STEP(steps) weft_atomic_add(steps, 1, WEFT_GRID, WEFT_RELAXED)

enum { LOOP_COUNT = 13 };

/* Counts the steps of each kind of loop. With `small` and `large` of 1, each takes one, in a grid of one
 * block. */
WEFT_DEFINE_KERNEL_WITH(count_steps, block, arg, 32, weft_no_shared, unused, POINTER(int32_t, steps),
                        VALUE(int32_t, small), VALUE(int64_t, large)) {
    WEFT_FOR(block, i, arg.small)
        STEP(arg.steps);
    WEFT_FOR(block, i, arg.large)
        STEP(arg.steps + 1);
    WEFT_FOR(block, i, (int8_t)arg.small)
        STEP(arg.steps + 2);
    WEFT_BLOCKS(block, i, arg.small)
        WEFT_ONCE(block)
            STEP(arg.steps + 3);
    WEFT_LANES(block, i, arg.large)
        STEP(arg.steps + 4);
    WEFT_FOR_2D(block, x, y, arg.small, arg.large)
        STEP(arg.steps + 5);
    WEFT_FOR_3D(block, x, y, z, 1, 1, arg.small)
        STEP(arg.steps + 6);
    WEFT_BLOCKS_2D(block, x, y, arg.small, arg.small)
        WEFT_ONCE(block)
            STEP(arg.steps + 7);
    WEFT_BLOCKS_3D(block, x, y, z, 1, arg.large, 1)
        WEFT_ONCE(block)
            STEP(arg.steps + 8);
    WEFT_LANES_2D(block, x, y, 1U, arg.small)
        STEP(arg.steps + 9);
    WEFT_LANES_3D(block, x, y, z, 1, arg.large, arg.small)
        STEP(arg.steps + 10);
    WEFT_ROW_GROUPS(block, arg.small)
        WEFT_EACH_ROW(block, i)
            STEP(arg.steps + 11);
    WEFT_ROW_GROUPS(block, 1)
        WEFT_ROW_STEPS(block, i, turn, 0, arg.small)
            WEFT_EACH_ROW(block, i)
                STEP(arg.steps + 12);
}

typedef struct outcome {
    int32_t sum, least, any, top_of_count, top_of_k, scanned, compacted, expanded;
    float float_sum;
    int32_t keys[8], values[8], owners[8], items[8];
} outcome;

WEFT_DEFINE_KERNEL_WITH(collect_nothing, block, arg, 32, weft_no_shared, unused, POINTER(outcome, out),
                        VALUE(int32_t, count)) {
    WEFT_GLOBAL outcome *const out = arg.out;
    const int32_t sum = WEFT_BLOCK_SUM(block, i, arg.count, i + 1),
                  least = WEFT_BLOCK_MIN(block, i, arg.count, i);
    const float float_sum = WEFT_BLOCK_SUM(block, i, arg.count, 1.0F);
    const bool any = WEFT_BLOCK_ANY(block, i, arg.count, i >= 0);
    const int32_t top_of_count = WEFT_BLOCK_TOP(block, i, arg.count, i, 2, out->values);
    const int32_t top_of_k = WEFT_BLOCK_TOP(block, i, 5, i, arg.count, out->values);
    const int32_t scanned = weft_block_exclusive_scan(block, out->keys, arg.count);
    weft_block_sort(block, out->keys, out->values, arg.count);
    int32_t compacted = 0, expanded = 0;
    WEFT_COMPACT(block, i, 0, arg.count, i >= 0, out->values, 8, compacted);
    WEFT_EXPAND(block, i, 0, 3, 10 * i, i == 1 ? arg.count : 2, out->owners, out->items, 8, expanded);
    WEFT_ONCE(block) {
        out->sum = sum, out->least = least, out->float_sum = float_sum, out->any = any;
        out->top_of_count = top_of_count, out->top_of_k = top_of_k, out->scanned = scanned;
        out->compacted = compacted, out->expanded = expanded;
    }
}

WEFT_DEFINE_KERNEL(reserve_nothing, block, arg, VIEW(lists, table), POINTER(weft_index, fitted),
                   VALUE(int32_t, count)) {
    WEFT_ONCE(block) {
        weft_set_rows(arg.table, arg.count);
        const weft_index row = weft_append(arg.table);
        (void)weft_reserve(arg.table, arg.count);
        (void)weft_reserve_values(arg.table, members, row, arg.count);
        *arg.fitted = weft_fitted(arg.table, 0, arg.count);
    }
}
