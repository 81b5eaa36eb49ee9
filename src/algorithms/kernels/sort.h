/*
 * A pass of the radix sort by strips. One lane walks each strip in order, which keeps the sort stable: first
 * to count its digits, then to put each key after all smaller digits and the earlier strips' equal ones.
 */
#ifndef WEFT_ALGORITHMS_KERNELS_SORT_H
#define WEFT_ALGORITHMS_KERNELS_SORT_H

#include "algorithms/kernels/words.h"

typedef ARGUMENTS_OF(weft_scatter_strips) scatter_arguments;

/* Which bits of a key a pass looks at. The order's `flip` is left to where the digits' starts are found. */
typedef struct digit_picker {
    weft_order order;
    uint32_t shift, mask;
} digit_picker;

WEFT_FUNCTION digit_picker picker_of(weft_order order, uint32_t shift, uint32_t key_bits) {
    const digit_picker picker = {order, shift, digit_mask(shift, key_bits)};
    return picker;
}

/* `is_real` is a constant, so that the loops over integers are spared the work. */
WEFT_FUNCTION uint32_t digit_of(digit_picker picker, bool is_real, word key) {
    return (uint32_t)((is_real ? flip_if_negative(picker.order, key) : key) >> picker.shift) & picker.mask;
}

/* Each of the 256 places that a strip writes to is too far from the others for a CPU's own prefetching. */
#if LANES_ARE_A_LOOP
#define PREPARE_TO_WRITE(pointer, ahead) __builtin_prefetch((const void *)((uintptr_t)(pointer) + (ahead)), 1)
#else
#define PREPARE_TO_WRITE(pointer, ahead) (void)(ahead)
#endif

WEFT_FUNCTION void count_strip(const WEFT_GLOBAL word *keys, stretch strip, digit_picker picker, bool is_real,
                               uint64_t *counts) {
    WEFT_UNROLL_BY(4)
    for (uint64_t i = strip.first; i < strip.end; i++)
        counts[digit_of(picker, is_real, keys[i])]++;
}

WORD_KERNEL(weft_count_digits, WEFT_SORT_STRIP_LANES, weft_no_shared) {
    const digit_picker picker = picker_of(arg.order, arg.shift, arg.key_bits);
    WEFT_LANES(block, lane, arg.strips_in_block) {
        const uint64_t number = weft_block_index(block) * arg.strips_in_block + lane;
        const stretch strip = strip_of(weft_length_of(arg.count, arg.live), number,
                                       weft_block_count(block) * arg.strips_in_block);
        uint64_t counts[WEFT_DIGITS] = {0};
        if (arg.order.negative_flip)
            count_strip((const WEFT_GLOBAL word *)arg.source, strip, picker, true, counts);
        else
            count_strip((const WEFT_GLOBAL word *)arg.source, strip, picker, false, counts);
        for (int digit = 0; digit < WEFT_DIGITS; digit++)
            arg.counts[number * WEFT_DIGITS + digit] = counts[digit];
    }
}

/* Sets `next` to where the strip's first key of each digit goes. */
WEFT_FUNCTION void find_starts(scatter_arguments arg, digit_picker picker, uint64_t number, uint64_t strips,
                               uint64_t *next) {
    uint64_t totals[WEFT_DIGITS];
    for (int digit = 0; digit < WEFT_DIGITS; digit++) {
        next[digit] = arg.is_summed ? arg.counts[number * WEFT_DIGITS + digit] : 0;
        totals[digit] = arg.is_summed ? arg.counts[strips * WEFT_DIGITS + digit] : 0;
    }
    for (uint64_t other = 0; !arg.is_summed && other < strips; other++) {
        const uint64_t if_earlier = other < number ? ~(uint64_t)0 : 0;
        for (int digit = 0; digit < WEFT_DIGITS; digit++) {
            next[digit] += arg.counts[other * WEFT_DIGITS + digit] & if_earlier;
            totals[digit] += arg.counts[other * WEFT_DIGITS + digit];
        }
    }
    const uint32_t flip = digit_of(picker, false, (word)arg.order.flip);
    uint64_t start = 0;
    for (uint32_t rank = 0; rank <= picker.mask; rank++) {
        next[rank ^ flip] += start;
        start += totals[rank ^ flip];
    }
}

WEFT_FUNCTION void scatter_strip(scatter_arguments arg, stretch strip, digit_picker picker, bool is_real,
                                 uint64_t *next) {
    const WEFT_GLOBAL word *source = (const WEFT_GLOBAL word *)arg.source;
    WEFT_GLOBAL word *target = (WEFT_GLOBAL word *)arg.target;
    /* In a short strip, the next cache line is often another thread's. */
    const uint64_t ahead = strip.end - strip.first >= WEFT_LONG_STRIP ? 64 : 0;
    if (!arg.target_values) {
        WEFT_UNROLL_BY(4)
        for (uint64_t i = strip.first; i < strip.end; i++) {
            const word key = source[i];
            const uint64_t place = next[digit_of(picker, is_real, key)]++;
            PREPARE_TO_WRITE(&target[place], ahead);
            target[place] = key;
        }
        return;
    }
    for (uint64_t i = strip.first; i < strip.end; i++) {
        const word key = source[i];
        const uint64_t place = next[digit_of(picker, is_real, key)]++;
        PREPARE_TO_WRITE(&target[place], ahead);
        PREPARE_TO_WRITE(&arg.target_values[place], ahead);
        target[place] = key;
        arg.target_values[place] = arg.source_values ? arg.source_values[i] : (uint32_t)i;
    }
}

WORD_KERNEL(weft_scatter_strips, WEFT_SORT_STRIP_LANES, weft_no_shared) {
    const digit_picker picker = picker_of(arg.order, arg.shift, arg.key_bits);
    const uint64_t strips = weft_block_count(block) * arg.strips_in_block;
    WEFT_LANES(block, lane, arg.strips_in_block) {
        const uint64_t number = weft_block_index(block) * arg.strips_in_block + lane;
        const stretch strip = strip_of(weft_length_of(arg.count, arg.live), number, strips);
        uint64_t next[WEFT_DIGITS];
        find_starts(arg, picker, number, strips, next);
        if (arg.order.negative_flip)
            scatter_strip(arg, strip, picker, true, next);
        else
            scatter_strip(arg, strip, picker, false, next);
    }
}

#endif
