#include "planted.h"

#include <weft/kernel.h>

typedef struct staging {
    int32_t words[LANES];
} staging;

#define KERNEL(name) WEFT_KERNEL_WITH(name, block, arg, LANES, staging, shared)
#define REPORT_NAMES_NEXT_LINE (*arg.line = __LINE__ + 1)

KERNEL(row_past_view) {
    WEFT_LANES(block, i, ROWS + arg.planted) {
        REPORT_NAMES_NEXT_LINE;
        weft_at(arg.table, value, i) = i;
    }
}

KERNEL(value_past_row) {
    WEFT_ONCE(block) {
        const weft_index row = weft_append(arg.table);
        if (!weft_reserve_values(arg.table, parts, row, 2))
            continue;
        REPORT_NAMES_NEXT_LINE;
        weft_value(arg.table, parts, row, 1 + arg.planted) = 1;
    }
}

KERNEL(break_in_loop) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_LANES(block, i, LANES) {
        if (i >= 5 && arg.planted)
            break;
        if (i >= 5)
            continue;
        for (int step = 0;; step++) {
            if (step == i)
                break;
        }
    }
}

KERNEL(return_in_loop) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_FOR(block, i, 1000) {
        if (i == 999 && arg.planted)
            return;
    }
}

KERNEL(break_in_2d_loop) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_FOR_2D(block, x, y, 9, 9) {
        if (x == y && arg.planted)
            break;
    }
}

WEFT_FUNCTION void clear_words(weft_block block, nested_loops_arguments arg, WEFT_SHARED staging *shared) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_LANES(block, i, LANES)
        shared->words[i] = 0;
}

KERNEL(nested_loops) {
    WEFT_LANES(block, i, arg.planted)
        clear_words(block, arg, shared);
    clear_words(block, arg, shared);
}

KERNEL(barrier_for_some) {
    bool has_work = !arg.planted;
    WEFT_LANES(block, i, 3)
        has_work = true;
    if (has_work) {
        REPORT_NAMES_NEXT_LINE;
        weft_barrier(block);
    }
}

KERNEL(two_barriers) {
    bool is_first = !arg.planted;
    WEFT_ONCE(block)
        is_first = true;
    if (is_first) {
        REPORT_NAMES_NEXT_LINE;
        weft_barrier(block);
        return;
    }
    weft_barrier(block);
}

KERNEL(barrier_in_loop) {
    WEFT_LANES(block, i, arg.planted * LANES) {
        REPORT_NAMES_NEXT_LINE;
        weft_barrier(block);
    }
    weft_barrier(block);
}

enum { LINE_OF_WRITE_PAST_SHARED = __LINE__ + 1 };
KERNEL(write_past_shared) {
    WEFT_SHARED int32_t *words = (WEFT_SHARED int32_t *)shared;
    *arg.line = LINE_OF_WRITE_PAST_SHARED;
    WEFT_LANES(block, i, LANES + arg.planted)
        words[i] = i;
}

KERNEL(write_through_words) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_ONCE(block)
        arg.words[3 - arg.planted] = 1;
}

/* Indices into the half of the address space that is never a program's, and into the gap between the halves.
 */
KERNEL(far_index) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_LANES(block, i, LANES)
        arg.words[i - arg.planted * (INT64_C(1) << 45)] = i;
}

enum { LINE_OF_IMPOSSIBLE_INDEX = __LINE__ + 1 };
KERNEL(impossible_index) {
    *arg.line = LINE_OF_IMPOSSIBLE_INDEX;
    arg.words[arg.planted * (INT64_C(1) << 60)] = 0;
}

KERNEL(zero_divisor) {
    REPORT_NAMES_NEXT_LINE;
    WEFT_LANES(block, i, LANES)
        arg.words[i] = (i + 7) / (i + 1 - arg.planted);
}

/* Says that it runs, and goes on until the host answers. */
KERNEL(wait_for_host) {
    WEFT_ONCE(block) {
        weft_atomic_store(&arg.words[0], 1, WEFT_SYSTEM, WEFT_RELEASE);
        while (weft_atomic_load(&arg.words[0], WEFT_SYSTEM, WEFT_ACQUIRE) == 1)
            continue;
    }
}

/* In the twin each block has a counter of its own, and all only read the last word. */
KERNEL(block_scope_counter) {
    WEFT_GLOBAL int32_t *counter = &arg.words[arg.planted ? 0 : weft_block_index(block)];
    WEFT_LANES(block, i, LANES) {
        const int32_t step = weft_atomic_load(&arg.words[LANES - 1], WEFT_BLOCK, WEFT_RELAXED);
        REPORT_NAMES_NEXT_LINE;
        weft_atomic_add(counter, step, WEFT_BLOCK, WEFT_RELAXED);
        weft_atomic_add(shared->words, 1, WEFT_BLOCK, WEFT_RELAXED);
    }
}

KERNEL(mixed_scope_counter) {
    WEFT_ONCE(block) {
        if (arg.planted && weft_block_index(block) == 1) {
            REPORT_NAMES_NEXT_LINE;
            weft_atomic_add(arg.words, 1, WEFT_BLOCK, WEFT_RELAXED);
        }
        weft_atomic_add(arg.words, 1, WEFT_GRID, WEFT_RELAXED);
    }
}

/* The last block reads what the others counted by themselves. Only the handover makes that right. */
KERNEL(narrow_after_handover) {
    WEFT_GLOBAL int32_t *finished = &arg.words[LANES - 1];
    WEFT_ONCE(block) {
        REPORT_NAMES_NEXT_LINE;
        weft_atomic_add(&arg.words[weft_block_index(block)], 1, WEFT_BLOCK, WEFT_RELAXED);
        if (arg.planted)
            weft_fence(WEFT_BLOCK, WEFT_RELEASE);
        else
            weft_fence(WEFT_GRID, WEFT_RELEASE);
        const int32_t before = weft_atomic_add(finished, 1, WEFT_GRID, WEFT_ACQUIRE) - (LANES - 1);
        for (int32_t i = 0; before + 1 == (int32_t)weft_block_count(block) && i <= before; i++)
            weft_atomic_load(&arg.words[i], WEFT_GRID, WEFT_RELAXED);
    }
}

KERNEL(count_in_grid) {
    WEFT_ONCE(block) {
        REPORT_NAMES_NEXT_LINE;
        weft_atomic_add(arg.words, 1, WEFT_GRID, WEFT_RELAXED);
    }
}

KERNEL(count_in_device) {
    WEFT_ONCE(block)
        weft_atomic_add(arg.words, 1, WEFT_DEVICE, WEFT_RELAXED);
}

/* The rest give the intended answer on `serial` even with the mistake, or may. They run as one block. */

KERNEL(reverse_words) {
    WEFT_LANES(block, i, LANES)
        shared->words[i] = arg.words[i];
    if (!arg.planted)
        weft_barrier(block);
    WEFT_LANES(block, i, LANES)
        arg.words[i] = shared->words[LANES - 1 - i];
}

KERNEL(broadcast) {
    WEFT_ONCE(block)
        shared->words[0] = 7;
    if (!arg.planted)
        weft_barrier(block);
    WEFT_LANES(block, i, LANES)
        arg.words[i] = shared->words[0];
}

KERNEL(sum_in_local) {
    int32_t sum = WEFT_BLOCK_SUM(block, i, arg.planted ? 0 : LANES, arg.words[i]);
    WEFT_LANES(block, i, arg.planted ? LANES : 0)
        sum += arg.words[i];
    weft_barrier(block);
    WEFT_ONCE(block)
        arg.words[0] = sum;
}

KERNEL(uniform_side_effect) {
    if (arg.planted)
        arg.words[0] += 1;
    WEFT_ONCE(block)
        arg.words[0] += !arg.planted;
}

KERNEL(unset_shared) {
    WEFT_LANES(block, i, LANES) {
        if (!arg.planted)
            shared->words[i] = 0;
        arg.words[i] = shared->words[i];
    }
}

KERNEL(add_one) {
    WEFT_LANES(block, i, LANES)
        arg.words[i] += 1;
}
