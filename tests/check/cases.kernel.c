/* The tests find the lines that a report must name by the comments at their ends. */
#include "kernels.h"

#include <weft/kernel.h>

typedef struct tile {
    int32_t values[LANES];
    uint32_t flag;
} tile;

#define KERNEL(name) WEFT_KERNEL_WITH(name, block, arg, LANES, tile, shared)
#define OWN(array) ((array) + weft_block_index(block) * LANES)

/* Lanes of one block. */

KERNEL(missing_barrier) {
    WEFT_LANES(block, i, LANES)
        shared->values[i] = OWN(arg.words)[i]; /* stage */
    if (!arg.planted)
        weft_barrier(block);
    WEFT_LANES(block, i, LANES)
        OWN(arg.fresh)[i] = shared->values[LANES - 1 - i]; /* reverse */
}

KERNEL(missing_second_barrier) {
    for (int round = 0; round < 2; round++) {
        WEFT_LANES(block, i, LANES)
            shared->values[i] = round + i; /* refill */
        weft_barrier(block);
        WEFT_LANES(block, i, LANES)
            OWN(arg.words)[i] += shared->values[(i + 1) % LANES]; /* rotate */
        if (!arg.planted)
            weft_barrier(block);
    }
}

KERNEL(two_lanes) {
    WEFT_LANES(block, i, LANES) {
        if (i == 41 && weft_block_index(block) == 2)
            arg.words[7] = -1; /* one lane writes */
        if (i == 3 && weft_block_index(block) == 2)
            arg.fresh[0] = arg.words[arg.planted ? 7 : 8]; /* one lane reads */
    }
}

KERNEL(different_values) {
    WEFT_FOR(block, i, WORDS)
        arg.words[5] = arg.planted && i == 100 ? 2 : 1; /* raise */
}

KERNEL(neighbouring_bytes) {
    WEFT_FOR(block, i, WORDS)
        ((WEFT_GLOBAL uint8_t *)arg.fresh)[arg.planted && i == 9 ? 10 : i] = (uint8_t)i; /* byte */
}

/* Blocks of one launch. */

KERNEL(two_blocks) {
    WEFT_ONCE(block)
        arg.fresh[weft_block_index(block)] =
            OWN(arg.words)[arg.planted && weft_block_index(block) == 1 ? -1 : 0]; /* halo */
    weft_barrier(block);
    WEFT_LANES(block, i, LANES)
        OWN(arg.words)[i] = -i; /* overwrite */
}

KERNEL(column_race) {
    WEFT_FOR(block, i, ROWS) {
        weft_at(arg.hits, layer, i) = 3;
        weft_at(arg.hits, charge, arg.planted && i == 20 ? 21 : i) = (float)i; /* column */
    }
}

typedef struct record {
    int32_t first, unset, rest[6];
} record;

KERNEL(struct_race) {
    WEFT_GLOBAL record *records = (WEFT_GLOBAL record *)arg.fresh;
    WEFT_ONCE(block)
        records[weft_block_index(block)].first = (int32_t)weft_block_index(block);
    weft_barrier(block);
    const weft_index own = weft_block_index(block), target = BLOCKS + (arg.planted ? 0 : own);
    WEFT_ONCE(block)
        records[target] = records[own]; /* struct */
}

KERNEL(plain_and_atomic) {
    WEFT_FOR(block, i, WORDS) {
        weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_RELAXED); /* count */
        if (i == 77 && arg.planted)
            arg.fresh[0] = (int32_t)arg.flags[0]; /* peek */
        if (i == 77 && !arg.planted)
            arg.fresh[0] = (int32_t)weft_atomic_load(arg.flags, WEFT_GRID, WEFT_RELAXED);
    }
}

/* Launches. */

KERNEL(produce) {
    WEFT_FOR(block, i, WORDS)
        arg.fresh[i] = (int32_t)i; /* produce */
}

KERNEL(consume) {
    WEFT_FOR(block, i, WORDS)
        arg.words[i] = arg.fresh[WORDS - 1 - i]; /* consume */
}

KERNEL(increment) {
    WEFT_FOR(block, i, WORDS) {
        arg.words[i] += 1;
        if (i == 0)
            weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_RELAXED);
    }
}

/* Data that is handed over. In the first four, the last block to finish adds up the others' parts. */

WEFT_FUNCTION void write_part(weft_block block, WEFT_GLOBAL int32_t *parts) {
    WEFT_LANES(block, i, LANES)
        OWN(parts)[i] = i; /* part */
}

WEFT_FUNCTION void add_parts(weft_block block, WEFT_SHARED const tile *shared, WEFT_GLOBAL int32_t *parts) {
    weft_barrier(block);
    if (shared->flag == BLOCKS - 1) {
        WEFT_LANES(block, i, LANES) {
            for (int other = 1; other < BLOCKS; other++)
                parts[i] += parts[other * LANES + i]; /* gather */
        }
    }
}

KERNEL(weak_order) {
    write_part(block, arg.words);
    weft_barrier(block);
    WEFT_ONCE(block)
        shared->flag = arg.planted ? weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_RELEASE)
                                   : weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_ACQ_REL);
    add_parts(block, shared, arg.words);
}

KERNEL(narrow_scope) {
    write_part(block, arg.words);
    weft_barrier(block);
    WEFT_ONCE(block) {
        if (arg.planted)
            weft_fence(WEFT_BLOCK, WEFT_RELEASE);
        else
            weft_fence(WEFT_GRID, WEFT_RELEASE);
        shared->flag = weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_ACQUIRE);
    }
    add_parts(block, shared, arg.words);
}

KERNEL(missing_fence) {
    write_part(block, arg.words);
    weft_fence(WEFT_GRID, WEFT_RELEASE);
    weft_barrier(block);
    WEFT_ONCE(block) {
        shared->flag = weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_RELAXED);
        if (!arg.planted)
            weft_fence(WEFT_GRID, WEFT_ACQUIRE);
    }
    add_parts(block, shared, arg.words);
}

KERNEL(release_before_barrier) {
    write_part(block, arg.words);
    if (!arg.planted)
        weft_barrier(block);
    WEFT_ONCE(block)
        shared->flag = weft_atomic_add(arg.flags, 1, WEFT_GRID, WEFT_ACQ_REL);
    add_parts(block, shared, arg.words);
}

/* The reader touches the data only if the writer happens to have run first. */
WEFT_FUNCTION void pass_message(bool writes, bool reads, flag_between_blocks_arguments arg) {
    if (writes) {
        arg.words[0] = 42; /* message */
        if (arg.planted)
            weft_atomic_store(arg.flags, 1, WEFT_GRID, WEFT_RELAXED);
        else
            weft_atomic_store(arg.flags, arg.words[1], WEFT_GRID, WEFT_RELEASE);
    }
    if (reads && weft_atomic_load(arg.flags, WEFT_GRID, WEFT_ACQUIRE))
        arg.words[1] = arg.words[0]; /* receive */
}

KERNEL(flag_between_blocks) {
    WEFT_ONCE(block)
        pass_message(weft_block_index(block) == 1, weft_block_index(block) == 3, arg);
}

KERNEL(flag_between_lanes) {
    const flag_between_blocks_arguments same = {0, arg.words, arg.fresh, arg.flags, arg.hits, arg.planted};
    WEFT_FOR(block, i, WORDS)
        pass_message(i == 10, i == 50, same);
}

KERNEL(publish) {
    WEFT_FOR(block, i, 1) {
        arg.words[0] = 42; /* publish */
        if (arg.planted)
            weft_fence(WEFT_GRID, WEFT_RELEASE);
        else
            weft_fence(WEFT_DEVICE, WEFT_RELEASE);
        weft_atomic_store(arg.flags, 1, WEFT_DEVICE, WEFT_RELAXED);
    }
}

KERNEL(subscribe) {
    WEFT_FOR(block, i, 1) {
        if (weft_atomic_load(arg.flags, WEFT_DEVICE, WEFT_ACQUIRE))
            arg.fresh[0] = arg.words[0]; /* subscribe */
    }
}

/* Memory. */

KERNEL(past_allocation) {
    WEFT_FOR(block, i, WORDS + arg.planted)
        arg.words[i] = 0; /* one too many */
}

KERNEL(before_allocation) {
    WEFT_FOR(block, i, 1)
        arg.fresh[0] = arg.words[-100000 * arg.planted]; /* far before */
}

KERNEL(past_shared) {
    WEFT_LANES(block, i, LANES)
        shared->values[i] = i;
    weft_barrier(block);
    WEFT_ONCE(block)
        OWN(arg.fresh)[0] = shared->values[arg.words[1] + 5000 * arg.planted]; /* far into shared */
}

KERNEL(unwritten) {
    WEFT_LANES(block, i, LANES - arg.planted)
        OWN(arg.fresh)[i] = i;
    weft_barrier(block);
    WEFT_LANES(block, i, LANES)
        OWN(arg.words)[i] = OWN(arg.fresh)[LANES - 1 - i]; /* unwritten */
}

KERNEL(unwritten_shared) {
    WEFT_LANES(block, i, LANES - arg.planted)
        shared->values[i] = i;
    const int32_t sum = WEFT_BLOCK_SUM(block, i, LANES, shared->values[i]); /* unwritten shared */
    WEFT_ONCE(block)
        OWN(arg.words)[0] = sum;
}

KERNEL(unset_counter) {
    WEFT_FOR(block, i, WORDS)
        weft_atomic_add(arg.planted ? arg.fresh : arg.words, 1, WEFT_GRID, WEFT_RELAXED); /* unset counter */
}

/* Gives the table `planted` rows. */
KERNEL(fill_rows) {
    WEFT_FOR(block, i, arg.planted) {
        const place origin = {0, 0, 0};
        weft_at(arg.hits, charge, i) = 1;
        weft_at(arg.hits, where, i) = origin;
        if (i == 0)
            weft_set_rows(arg.hits, arg.planted);
    }
}

KERNEL(past_size) {
    WEFT_FOR(block, i, weft_rows(arg.hits) + arg.planted)
        arg.fresh[i] = weft_at(arg.hits, charge, i) > 0; /* past size */
}

KERNEL(struct_past_size) {
    WEFT_FOR(block, i, weft_rows(arg.hits) + arg.planted)
        ((WEFT_GLOBAL place *)arg.fresh)[i] = weft_at(arg.hits, where, i); /* struct past size */
}

KERNEL(conversion) {
    WEFT_FOR(block, i, WORDS) {
        const float scaled = (float)arg.words[i] * (arg.planted && i == 3 ? 1e9F : 1e6F);
        arg.fresh[i] = (int32_t)scaled; /* convert */
    }
}

/* nvcc refuses a frame of this size, so the mistake cannot be planted there. */
#ifdef WEFT_TARGET_CUDA
enum { DEEP_WORDS = 1000 };
#else
enum { DEEP_WORDS = 200000 };
#endif

static __attribute__((noinline, unused))
#ifdef WEFT_TARGET_CUDA
__device__
#endif
    int32_t
    use_stack(int32_t index) {
    volatile int32_t space[DEEP_WORDS];
    space[index] = index;
    return space[index];
}

KERNEL(deep_stack) {
    WEFT_FOR(block, i, 1) /* deep */
        arg.fresh[0] = arg.planted ? use_stack(arg.words[1]) : 0;
}

/* Mistakes that only the GPU's tuning makes. */

enum { TUNED = WEFT_TUNE(LANES / 2, 2 * LANES) };

WEFT_KERNEL_WITH(tuned_overflow, block, arg, TUNED, tile, shared) {
    WEFT_LANES(block, i, arg.planted ? TUNED : LANES)
        shared->values[i] = i; /* tuned overflow */
    weft_barrier(block);
    WEFT_ONCE(block)
        OWN(arg.fresh)[0] = shared->values[arg.words[1]];
}

KERNEL(tuned_race) {
    WEFT_BLOCKS(block, row, BLOCKS) {
        WEFT_LANES(block, i, arg.planted && row < BLOCKS - 1 ? TUNED : LANES)
            arg.words[row * LANES + i] = (int32_t)row; /* tuned race */
    }
}

/* These three pass on results whose layout depends on the tuning. */

enum { PARTS = WEFT_TUNE(1, 8) };

KERNEL(write_tuned_parts) {
    WEFT_FOR(block, i, arg.planted ? 1 : PARTS)
        arg.fresh[i] = 1;
}

KERNEL(add_tuned_parts) {
    const int32_t sum = WEFT_BLOCK_SUM(block, i, PARTS, arg.fresh[i]); /* tuned parts */
    WEFT_FOR(block, i, PARTS)
        arg.fresh[LANES + i] = sum;
}

KERNEL(read_tuned_sums) {
    WEFT_FOR(block, i, PARTS)
        arg.words[i] = arg.fresh[LANES + i];
}

KERNEL(tuned_assertion) {
    WEFT_ONCE(block)
        weft_assert(block, !arg.planted || TUNED <= 64); /* tuned assertion */
}
