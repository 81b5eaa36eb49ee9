#include "atomics.h"

#include <weft/kernel.h>

/* Between them, the operations take every order. */
#define APPLY_TO_NUMBERS(type, cells, value, scope)                                                          \
    weft_atomic_add(&(cells)[CELL_ADD], value, scope, WEFT_RELAXED);                                         \
    weft_atomic_subtract(&(cells)[CELL_SUBTRACT], value, scope, WEFT_RELEASE);                               \
    weft_atomic_min(&(cells)[CELL_MIN], value, scope, WEFT_RELAXED);                                         \
    weft_atomic_max(&(cells)[CELL_MAX], value, scope, WEFT_ACQUIRE);                                         \
    const type replaced = weft_atomic_exchange(&(cells)[CELL_EXCHANGE], value, scope, WEFT_ACQ_REL);         \
    weft_atomic_add(&(cells)[CELL_EXCHANGED], replaced, scope, WEFT_SEQ_CST);                                \
    weft_atomic_store(&(cells)[CELL_STORE], (type)7, scope, WEFT_RELEASE);                                   \
    for (type expected = weft_atomic_load(&(cells)[CELL_COMPARE], scope, WEFT_ACQUIRE);;) {                  \
        const type old = weft_atomic_compare_exchange(&(cells)[CELL_COMPARE], expected, expected + 1, scope, \
                                                      WEFT_RELAXED);                                         \
        if (old == expected)                                                                                 \
            break;                                                                                           \
        expected = old;                                                                                      \
    }

#define APPLY_TO_INTEGERS(type, cells, value, scope)                 \
    APPLY_TO_NUMBERS(type, cells, value, scope)                      \
    weft_atomic_and(&(cells)[CELL_AND], value, scope, WEFT_RELAXED); \
    weft_atomic_or(&(cells)[CELL_OR], value, scope, WEFT_RELAXED);   \
    weft_atomic_xor(&(cells)[CELL_XOR], value, scope, WEFT_RELAXED);

#define DEFINE_CONTEND(type, APPLY)                                       \
    typedef struct cells_##type {                                         \
        type cells[CELL_COUNT];                                           \
    } cells_##type;                                                       \
    WEFT_KERNEL_WITH(contend_##type, block, arg, 64, cells_##type, own) { \
        if (!arg.in_shared) {                                             \
            WEFT_FOR(block, i, arg.count) {                               \
                APPLY(type, arg.cells, arg.values[i], WEFT_GRID)          \
            }                                                             \
            return;                                                       \
        }                                                                 \
        WEFT_LANES(block, i, CELL_COUNT)                                  \
            own->cells[i] = arg.cells[i];                                 \
        weft_barrier(block);                                              \
        WEFT_LANES(block, i, arg.count) {                                 \
            APPLY(type, own->cells, arg.values[i], WEFT_BLOCK)            \
        }                                                                 \
        weft_barrier(block);                                              \
        WEFT_LANES(block, i, CELL_COUNT)                                  \
            arg.cells[i] = own->cells[i];                                 \
    }

DEFINE_CONTEND(int32_t, APPLY_TO_INTEGERS)
DEFINE_CONTEND(uint32_t, APPLY_TO_INTEGERS)
DEFINE_CONTEND(int64_t, APPLY_TO_INTEGERS)
DEFINE_CONTEND(uint64_t, APPLY_TO_INTEGERS)
DEFINE_CONTEND(float, APPLY_TO_NUMBERS)
DEFINE_CONTEND(double, APPLY_TO_NUMBERS)

WEFT_KERNEL(meet, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        WEFT_GLOBAL meeting *own = &arg.meetings[i];
        own->old = weft_atomic_min(&own->min, own->value, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_max(&own->max, own->value, WEFT_DEVICE, WEFT_RELAXED);
        weft_atomic_min(&own->wide_min, own->wide_value, WEFT_DEVICE, WEFT_ACQ_REL);
        own->wide_old = weft_atomic_max(&own->wide_max, own->wide_value, WEFT_BLOCK, WEFT_RELAXED);
    }
}

/* A vectoriser that took these for plain updates would lose those that collide within a vector. */
WEFT_KERNEL(take_tickets, block, arg) {
    WEFT_FOR(block, i, arg.count)
        arg.taken[i] = weft_atomic_add(&arg.counters[arg.bins[i]], 1, WEFT_GRID, WEFT_RELAXED);
}

typedef struct verdict {
    int32_t is_last;
} verdict;

WEFT_KERNEL_WITH(last_block_sums, block, arg, 32, verdict, shared) {
    WEFT_GLOBAL tally *totals = arg.totals;
    WEFT_ONCE(block) {
        totals->parts[weft_block_index(block)] = arg.turn * ((uint32_t)weft_block_index(block) + 1);
        weft_fence(WEFT_GRID, WEFT_RELEASE);
        shared->is_last = weft_atomic_add(&totals->finished, 1, WEFT_GRID, WEFT_RELAXED) == TALLY_BLOCKS - 1;
        weft_fence(WEFT_GRID, WEFT_ACQUIRE);
    }
    weft_barrier(block);
    const uint32_t sum = WEFT_BLOCK_SUM(block, i, shared->is_last ? TALLY_BLOCKS : 0, totals->parts[i]);
    WEFT_ONCE(block) {
        if (!shared->is_last)
            continue;
        const bool is_right = sum == arg.turn * (TALLY_BLOCKS * (TALLY_BLOCKS + 1) / 2);
        totals->right_sums += is_right;
        totals->wrong_sums += !is_right;
        weft_atomic_store(&totals->finished, 0, WEFT_GRID, WEFT_RELAXED);
    }
}
