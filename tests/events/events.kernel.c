#include <weft/kernel.h>

#include "kernels.h"

/* Gives 0, which the compiler cannot know: this generator never reaches it from 1. */
WEFT_FUNCTION uint32_t idle(uint32_t rounds) {
    uint32_t state = 1;
    for (uint32_t round = 0; round < rounds; round++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    return state == 0;
}

WEFT_KERNEL_WITH(add_late, block, arg, 32, weft_no_shared, shared) {
    WEFT_ONCE(block) {
        uint32_t seen = arg.source ? *arg.source : 0;
        *arg.target += seen + arg.amount + idle(arg.delay);
    }
}

WEFT_KERNEL_WITH(mark_blocks, block, arg, 32, weft_no_shared, shared) {
    WEFT_ONCE(block) {
        arg.words[weft_block_index(block)] +=
            (uint32_t)(1 + weft_block_coordinate(block, 0) + 100 * weft_block_coordinate(block, 1) +
                       10000 * weft_block_coordinate(block, 2));
    }
}

WEFT_KERNEL_WITH(mark_items, block, arg, 32, weft_no_shared, shared) {
    WEFT_FOR(block, i, arg.by_blocks ? 0 : arg.count) {
        arg.words[i] += 1;
    }
    WEFT_BLOCKS(block, i, arg.by_blocks ? arg.count : 0) {
        WEFT_ONCE(block) {
            arg.words[i] += 1;
        }
    }
}

WEFT_KERNEL_WITH(add_samples, block, arg, 32, weft_no_shared, shared) {
    WEFT_FOR(block, i, arg.count) {
        weft_index row = weft_append(arg.samples);
        if (weft_fits(arg.samples, row))
            weft_at(arg.samples, value, row) = (uint32_t)i;
    }
}

WEFT_KERNEL_WITH(set_cell, block, arg, 32, weft_no_shared, shared) {
    WEFT_ONCE(block) {
        uint32_t verdict = CELL_IN_ORDER;
        for (int i = 0; i < MODEL_QUEUES; i++)
            verdict = arg.cells[arg.earlier.index[i]] ? verdict : (uint32_t)CELL_TOO_EARLY;
        arg.cells[arg.own] = verdict + idle(arg.delay);
    }
}

WEFT_KERNEL_WITH(compute_floats, block, arg, 32, weft_no_shared, shared) {
    WEFT_FOR(block, i, arg.count) {
        WEFT_GLOBAL float_results *results = &arg.results[i];
        results->rounded_up = arg.one - arg.smallest_normal;
        results->rounded_down = arg.one + arg.smallest_normal;
        results->converted = (float)arg.odd_integer;
        results->subnormal = arg.smallest_normal * 0.5F;
        results->from_subnormal = arg.subnormal * 4.0F;
        results->infinite = arg.one / arg.zero;
        results->invalid = arg.zero / arg.zero;
        results->overflowed = arg.one / arg.smallest_normal * 16.0F;
        results->rounded_double = (double)arg.one + (double)arg.smallest_normal;
    }
}

WEFT_KERNEL_WITH(insist_on_even, block, arg, 32, weft_no_shared, shared) {
    WEFT_ONCE(block) {
        weft_assert(block, arg.value % 2 == 0);
    }
}
