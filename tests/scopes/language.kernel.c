#include "language.h"

#include <weft/kernel.h>

#define MARK(x, y, z)     \
    if (is_skipped(x, y)) \
        continue;         \
    arg.cells[((z)*arg.height + (y)) * arg.width + (x)] += mark_of(x, y, z)

WEFT_KERNEL_WITH(visit_2d, block, arg, 32, weft_no_shared, unused) {
    if (arg.loop == LOOP_FOR) {
        WEFT_FOR_2D(block, x, y, arg.width, arg.height) {
            MARK(x, y, 0);
        }
    } else if (arg.loop == LOOP_BLOCKS) {
        WEFT_BLOCKS_2D(block, x, y, arg.width, arg.height) {
            WEFT_ONCE(block) {
                MARK(x, y, 0);
            }
        }
    } else if (weft_block_index(block) == 0) {
        WEFT_LANES_2D(block, x, y, arg.width, arg.height) {
            MARK(x, y, 0);
        }
    }
}

WEFT_KERNEL_WITH(visit_3d, block, arg, 64, weft_no_shared, unused) {
    if (arg.loop == LOOP_FOR) {
        WEFT_FOR_3D(block, x, y, z, arg.width, arg.height, arg.depth) {
            MARK(x, y, z);
        }
    } else if (arg.loop == LOOP_BLOCKS) {
        WEFT_BLOCKS_3D(block, x, y, z, arg.width, arg.height, arg.depth) {
            WEFT_ONCE(block) {
                MARK(x, y, z);
            }
        }
    } else if (weft_block_index(block) == 0) {
        WEFT_LANES_3D(block, x, y, z, arg.width, arg.height, arg.depth) {
            MARK(x, y, z);
        }
    }
}

WEFT_KERNEL(locate_blocks, block, arg) {
    WEFT_ONCE(block) {
        arg.marks[weft_block_index(block)] +=
            mark_of(weft_block_coordinate(block, 0), weft_block_coordinate(block, 1),
                    weft_block_coordinate(block, 2));
        if (weft_block_index(block) == 0)
            arg.marks[weft_block_count(block)] =
                mark_of(weft_grid_extent(block, 0), weft_grid_extent(block, 1), weft_grid_extent(block, 2));
    }
}

WEFT_KERNEL(count_indices, block, arg) {
    const weft_index stretch = 1 << 20;
    WEFT_FOR(block, i, arg.count) {
        if ((arg.count - 1 - i) % stretch == 0)
            weft_atomic_add(arg.total, i < stretch ? i + 1 : stretch, WEFT_GRID, WEFT_RELAXED);
    }
}

#define FIND_FACTS(facts, word, other)                         \
    (facts).ones = (uint64_t)weft_count_ones(word);            \
    (facts).leading = (uint64_t)weft_leading_zeros(word);      \
    (facts).trailing = (uint64_t)weft_trailing_zeros(word);    \
    (facts).reversed = weft_reverse_bits(word);                \
    (facts).rotated = weft_rotate_left(word, (int8_t)(other)); \
    (facts).high = weft_multiply_high(word, other)

WEFT_KERNEL(try_bits, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        WEFT_GLOBAL bit_trial *trial = &arg.trials[i];
        FIND_FACTS(trial->narrow, (int32_t)trial->word, (uint32_t)trial->other);
        FIND_FACTS(trial->wide, trial->word, trial->other);
    }
}

WEFT_KERNEL(greet, block, arg) {
    WEFT_LANES(block, i, 2)
        weft_printf("lane %d says %lu and %.2f\n", i, arg.large, arg.fraction);
    WEFT_ONCE(block)
        weft_printf("once\n");
}
