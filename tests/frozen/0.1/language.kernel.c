#include "language.h"

#include <weft/kernel.h>

#define EXPECT(condition) weft_assert(block, condition)

WEFT_FUNCTION void count(WEFT_GLOBAL uint32_t *counter) {
    weft_atomic_add(counter, 1, WEFT_GRID, WEFT_RELAXED);
}

WEFT_KERNEL(ranges, block, arg) {
    WEFT_ONCE(block) {
        EXPECT(weft_block_count(block) == 6 && weft_grid_extent(block, 1) == 3);
        EXPECT(weft_block_index(block) ==
               weft_block_coordinate(block, 0) + 2 * weft_block_coordinate(block, 1));
    }
    WEFT_FOR_2D(block, x, y, 2, 3)
        count(arg.count);
    WEFT_FOR_3D(block, x, y, z, 2, 3, 4)
        count(arg.count);
    WEFT_BLOCKS(block, outer, 3)
        WEFT_LANES(block, i, 2)
            count(arg.count);
    WEFT_BLOCKS_2D(block, column, row, 2, 3)
        WEFT_LANES_2D(block, x, y, 2, 2)
            count(arg.count);
    WEFT_BLOCKS_3D(block, column, row, layer, 1, 1, 2)
        WEFT_LANES_3D(block, x, y, z, 2, 2, 2)
            count(arg.count);
}

WEFT_KERNEL(atomics, block, arg) {
    WEFT_ONCE(block) {
        weft_atomic_store(arg.count, 1, WEFT_DEVICE, WEFT_RELEASE);
        EXPECT(weft_atomic_exchange(arg.count, 5, WEFT_DEVICE, WEFT_ACQ_REL) == 1);
        EXPECT(weft_atomic_compare_exchange(arg.count, 5, 20, WEFT_DEVICE, WEFT_SEQ_CST) == 5);
        EXPECT(weft_atomic_subtract(arg.count, 2, WEFT_BLOCK, WEFT_RELAXED) == 20);
        EXPECT(weft_atomic_min(arg.count, 12, WEFT_BLOCK, WEFT_RELAXED) == 18);
        EXPECT(weft_atomic_max(arg.count, 14, WEFT_BLOCK, WEFT_RELAXED) == 12);
        EXPECT(weft_atomic_and(arg.count, 11, WEFT_BLOCK, WEFT_RELAXED) == 14);
        EXPECT(weft_atomic_or(arg.count, 1, WEFT_BLOCK, WEFT_RELAXED) == 10);
        EXPECT(weft_atomic_xor(arg.count, 2, WEFT_BLOCK, WEFT_RELAXED) == 11);
        weft_fence(WEFT_SYSTEM, WEFT_SEQ_CST);
        EXPECT(weft_atomic_load(arg.count, WEFT_GRID, WEFT_ACQUIRE) == 9);
    }
}

WEFT_FUNCTION bool is_near(float actual, float expected) {
    return weft_abs(actual - expected) < 1e-5f;
}

WEFT_KERNEL(numbers, block, arg) {
    WEFT_FOR(block, only, 1) {
        const float one = arg.one, x = 2.5f * one;
        const uint32_t word = 12 * (uint32_t)one;
        EXPECT(weft_count_ones(word) == 2 && weft_leading_zeros(word) == 28 &&
               weft_trailing_zeros(word) == 2);
        EXPECT(weft_reverse_bits(word) == 0x30000000 && weft_rotate_left(word, 30) == 3);
        EXPECT(weft_multiply_high(word, 1u << 31) == 6);
        EXPECT(weft_min(x, one) == 1 && weft_max(x, one) == x && weft_clamp(x, 0, 2) == 2);
        EXPECT(weft_sqrt(x * x) == x && weft_fma(x, x, one) == 7.25f && weft_copy_sign(x, -one) == -x);
        EXPECT(weft_floor(x) == 2 && weft_ceil(x) == 3 && weft_trunc(-x) == -2);
        EXPECT(weft_round(x) == 3 && weft_round_even(x) == 2);
        EXPECT(weft_is_nan(WEFT_NAN) && !weft_is_finite(WEFT_INFINITY));
        EXPECT(is_near(weft_sin(one), 0.841471f) && is_near(weft_cos(one), 0.540302f));
        EXPECT(is_near(weft_asin(one), WEFT_PI / 2) && is_near(weft_acos(-one), WEFT_PI));
        EXPECT(is_near(weft_atan(one), WEFT_PI / 4) && is_near(weft_atan2(one, -one), 3 * WEFT_PI / 4));
        EXPECT(is_near(weft_exp(one), 2.718282f) && is_near(weft_log(x), 0.916291f) &&
               is_near(weft_pow(x, 2), 6.25f));
        EXPECT(weft_float_from_bits(weft_float_bits(one) + (1 << 23)) == 2);
        EXPECT(weft_double_from_bits(weft_double_bits(one) + ((uint64_t)1 << 52)) == 2);
        weft_printf("the word is %u\n", word);
        count(arg.count);
    }
}

enum { LENGTH = 4, ROOM = 8 };
WEFT_CONSTANT int32_t digits[LENGTH] = {3, 0, 2, 1};

typedef struct lists {
    int32_t keys[ROOM], values[ROOM];
} lists;

WEFT_FUNCTION void reduce(weft_block block, WEFT_SHARED lists *shared) {
    const int32_t sum = WEFT_BLOCK_SUM(block, i, LENGTH, digits[i]);
    const int32_t least = WEFT_BLOCK_MIN(block, i, LENGTH, digits[i]);
    const int32_t greatest = WEFT_BLOCK_MAX(block, i, LENGTH, digits[i]);
    const bool has_two = WEFT_BLOCK_ANY(block, i, LENGTH, digits[i] == 2);
    const bool are_positive = WEFT_BLOCK_ALL(block, i, LENGTH, digits[i] > 0);
    const int32_t found = WEFT_BLOCK_TOP(block, i, LENGTH, digits[i], 2, shared->keys);
    WEFT_ONCE(block)
        EXPECT(sum == 6 && least == 0 && greatest == 3 && has_two && !are_positive && found == 2 &&
               shared->keys[1] == 2);
}

WEFT_FUNCTION void list(weft_block block, WEFT_SHARED lists *shared) {
    int32_t kept = 0, expanded = 0;
    WEFT_COMPACT(block, i, 0, LENGTH, digits[i] % 2 == 1, shared->keys, ROOM, kept);
    WEFT_ONCE(block)
        EXPECT(kept == 2 && shared->keys[1] == 3);
    WEFT_EXPAND(block, i, 0, LENGTH, 10 * i, digits[i], shared->keys, shared->values, ROOM, expanded);
    WEFT_ONCE(block)
        EXPECT(expanded == 6 && shared->keys[4] == 2 && shared->values[4] == 21);
}

WEFT_KERNEL_WITH(collectives, block, arg, WEFT_TUNE(32, 64), lists, shared) {
    reduce(block, shared);
    list(block, shared);
    weft_barrier(block);
    WEFT_LANES(block, i, LENGTH) {
        shared->keys[i] = digits[i];
        shared->values[i] = i;
    }
    weft_block_sort(block, shared->keys, shared->values, LENGTH);
    const int32_t key_total = weft_block_inclusive_scan(block, shared->keys, LENGTH);
    const int32_t value_total = weft_block_exclusive_scan(block, shared->values, LENGTH);
    WEFT_ONCE(block) {
        EXPECT(key_total == 6 && shared->keys[2] == 3 && value_total == 6 && shared->values[2] == 4);
        count(arg.count);
    }
}
