/* Atomics whose results do not depend on the order in which the lanes arrive. */
#include <weft/kernel.h>

typedef struct word_totals {
    uint32_t sum, difference, highest, all_bits, any_bits, odd_bits, swapped_sum, last_exchanged,
        exchanged_sum;
    int32_t lowest;
    float least, greatest, whole_sum;
} word_totals;

enum { BIN_COUNT = 64 };
typedef struct block_bins {
    uint32_t counts[BIN_COUNT];
    int32_t is_last;
} block_bins;

WEFT_FUNCTION void add_by_swapping(WEFT_GLOBAL uint32_t *sum, uint32_t word) {
    uint32_t expected = 0, found = weft_atomic_load(sum, WEFT_GRID, WEFT_RELAXED);
    do {
        expected = found;
        found = weft_atomic_compare_exchange(sum, expected, expected + word, WEFT_GRID, WEFT_RELAXED);
    } while (found != expected);
}

WEFT_DEFINE_KERNEL(fold_words, block, arg, POINTER(word_totals, totals), POINTER(const uint32_t, words),
                   VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        const uint32_t word = arg.words[i];
        weft_atomic_add(&arg.totals->sum, word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_subtract(&arg.totals->difference, word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_max(&arg.totals->highest, word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_min(&arg.totals->lowest, (int32_t)word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_and(&arg.totals->all_bits, word | 0xF0F0F0F0U, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_or(&arg.totals->any_bits, word & 0x0FF00FF0U, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_xor(&arg.totals->odd_bits, word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_min(&arg.totals->least, weft_float_from_bits(word), WEFT_GRID, WEFT_RELAXED);
        weft_atomic_max(&arg.totals->greatest, weft_float_from_bits(word), WEFT_GRID, WEFT_RELAXED);
        /* Small whole numbers add up exactly in any order. */
        weft_atomic_add(&arg.totals->whole_sum, (float)(word % 8), WEFT_GRID, WEFT_RELAXED);
        /* Every word that is put in is taken out once, but for the last. */
        const uint32_t before =
            weft_atomic_exchange(&arg.totals->last_exchanged, word, WEFT_GRID, WEFT_RELAXED);
        weft_atomic_add(&arg.totals->exchanged_sum, before, WEFT_GRID, WEFT_RELAXED);
        if (i % 64 == 0)
            add_by_swapping(&arg.totals->swapped_sum, word);
    }
}

/* Counts in block-shared memory, and adds that to `counts` in a scope that lets two launches overlap. */
WEFT_DEFINE_KERNEL_WITH(count_bins, block, arg, 128, block_bins, shared, POINTER(uint32_t, counts),
                        POINTER(const uint32_t, words), VALUE(uint64_t, count)) {
    WEFT_LANES(block, bin, BIN_COUNT)
        shared->counts[bin] = 0;
    weft_barrier(block);
    WEFT_FOR(block, i, arg.count)
        weft_atomic_add(&shared->counts[arg.words[i] % BIN_COUNT], 1, WEFT_BLOCK, WEFT_RELAXED);
    weft_barrier(block);
    WEFT_LANES(block, bin, BIN_COUNT)
        weft_atomic_add(&arg.counts[bin], shared->counts[bin], WEFT_DEVICE, WEFT_RELAXED);
}

/* Each block publishes a part, and the last to finish adds them up. `state` is a count and then the total. */
WEFT_DEFINE_KERNEL_WITH(hand_over, block, arg, 64, block_bins, shared, POINTER(uint32_t, parts),
                        POINTER(uint32_t, state), POINTER(const uint32_t, words),
                        VALUE(int32_t, uses_fences)) {
    WEFT_ONCE(block) {
        arg.parts[weft_block_index(block)] = arg.words[weft_block_index(block)];
        uint32_t before = 0;
        if (arg.uses_fences) {
            weft_fence(WEFT_GRID, WEFT_RELEASE);
            before = weft_atomic_add(&arg.state[0], 1, WEFT_GRID, WEFT_RELAXED);
            weft_fence(WEFT_GRID, WEFT_ACQUIRE);
        } else {
            before = weft_atomic_add(&arg.state[0], 1, WEFT_GRID, WEFT_ACQ_REL);
        }
        shared->is_last = before == weft_block_count(block) - 1;
    }
    weft_barrier(block);
    if (shared->is_last) {
        const uint32_t total = WEFT_BLOCK_SUM(block, i, (int32_t)weft_block_count(block), arg.parts[i]);
        WEFT_ONCE(block)
            arg.state[1] = total;
    }
}
