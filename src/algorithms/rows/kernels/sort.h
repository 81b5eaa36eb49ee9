/* Sorting on one lane: by counting for a short row, by radix for a longer one or a tile, and merging tiles.
 */
#ifndef WEFT_ALGORITHMS_ROWS_KERNELS_SORT_H
#define WEFT_ALGORITHMS_ROWS_KERNELS_SORT_H

#include "algorithms/rows/kernels/buffers.h"

/* Counting takes a time that grows with the square of the length, but has no branch and fills vectors. */
enum { MOST_COUNTED = WEFT_TUNE(192, 32), COUNTED_TOGETHER = 8 };

/* For each of a group of keys from `first`, counts those that come before it. The last group is padded. */
WEFT_FUNCTION void count_earlier(word *places, const signed_word *keys, int32_t first, int32_t count) {
    word earlier[COUNTED_TOGETHER] = {0};
    for (int32_t other = 0; other < first; other++) {
        WEFT_UNROLL_BY(1)
        for (int32_t k = 0; k < COUNTED_TOGETHER; k++)
            earlier[k] += keys[other] <= keys[first + k];
    }
    WEFT_UNROLL
    for (int32_t other = 0; other < COUNTED_TOGETHER; other++) {
        WEFT_UNROLL_BY(1)
        for (int32_t k = 0; k < COUNTED_TOGETHER; k++)
            earlier[k] += (int)(keys[first + other] < keys[first + k]) |
                          ((int)(keys[first + other] == keys[first + k]) & (int)(other < k));
    }
    for (int32_t other = first + COUNTED_TOGETHER; other < count; other++) {
        WEFT_UNROLL_BY(1)
        for (int32_t k = 0; k < COUNTED_TOGETHER; k++)
            earlier[k] += keys[other] < keys[first + k];
    }
    for (int32_t k = 0; k < COUNTED_TOGETHER; k++)
        places[first + k] = earlier[k];
}

WEFT_FUNCTION void sort_by_counting(const row_arguments *arg, row own) {
    const WEFT_GLOBAL word *source = source_of(arg, own);
    const int32_t count = (int32_t)own.count;
    const weft_order order = arg->order;
    const word mask = key_mask_of(arg), sign = (word)1 << (WORD_BITS - 1);
    word bits[MOST_COUNTED], places[MOST_COUNTED];
    signed_word keys[MOST_COUNTED]; /* signed, because AVX2 compares only those */
    for (int32_t first = 0; first < count; first += COUNTED_TOGETHER) {
        WEFT_UNROLL_BY(1)
        for (int32_t k = 0; k < COUNTED_TOGETHER; k++) {
            const int32_t i = first + k;
            bits[i] = i < count ? source[i] : 0;
            keys[i] = (signed_word)((i < count ? rank_of(order, bits[i]) & mask : ~(word)0) ^ sign);
        }
    }
    for (int32_t first = 0; first < count; first += COUNTED_TOGETHER)
        count_earlier(places, keys, first, count);
    WEFT_GLOBAL word *target = target_of(arg, own);
    for (int32_t i = 0; i < count; i++)
        target[places[i]] = bits[i];
    for (int32_t i = 0; arg->value_bytes && i < count; i++)
        move_value(arg, own, (uint32_t)places[i], (uint32_t)i);
}

WEFT_FUNCTION void sort_by_digit(buffer target, buffer source, uint32_t first, uint32_t end, uint32_t shift,
                                 uint32_t mask) {
    uint32_t next[WEFT_DIGITS] = {0};
    for (uint32_t i = first; i < end; i++)
        next[source.ranks[i] >> shift & mask]++;
    for (uint32_t digit = 0, start = first; digit <= mask; digit++) {
        const uint32_t count = next[digit];
        next[digit] = start;
        start += count;
    }
    for (uint32_t i = first; i < end; i++) {
        const word rank = source.ranks[i];
        const uint32_t place = next[rank >> shift & mask]++;
        target.ranks[place] = rank;
        if (source.indices)
            target.indices[place] = source.indices[i];
    }
}

/* Turns a stretch of sorted ranks in the target into keys, and fetches their values. */
WEFT_FUNCTION void finish_stretch(const row_arguments *arg, row own, uint32_t first, uint32_t end) {
    const buffer sorted = buffer_of(arg, own, 0);
    const weft_order order = arg->order;
    for (uint64_t i = first; i < end; i++)
        sorted.ranks[i] = bits_of_rank(order, sorted.ranks[i]);
    for (uint32_t i = first; arg->value_bytes && i < end; i++)
        move_value(arg, own, i, sorted.indices[i]);
}

/* Sorts a stretch of a row, which `merges` merges will follow. */
WEFT_FUNCTION void sort_by_radix(const row_arguments *arg, row own, uint32_t first, uint32_t end,
                                 uint32_t merges) {
    uint32_t passes_left = merges + (uint32_t)weft_pieces_in(arg->key_bits, WEFT_DIGIT_BITS);
    const WEFT_GLOBAL word *source = source_of(arg, own);
    const buffer unsorted = buffer_of(arg, own, passes_left);
    const weft_order order = arg->order;
    for (uint64_t i = first; i < end; i++)
        unsorted.ranks[i] = rank_of(order, source[i]);
    for (uint64_t i = first; unsorted.indices && i < end; i++)
        unsorted.indices[i] = (uint32_t)i;
    for (uint32_t shift = 0; shift < arg->key_bits; shift += WEFT_DIGIT_BITS, passes_left--)
        sort_by_digit(buffer_of(arg, own, passes_left - 1), buffer_of(arg, own, passes_left), first, end,
                      shift, digit_mask(shift, arg->key_bits));
    if (merges == 0)
        finish_stretch(arg, own, first, end);
}

WEFT_FUNCTION void sort_row(const row_arguments *arg, row own) {
    if (own.count <= MOST_COUNTED)
        sort_by_counting(arg, own);
    else
        sort_by_radix(arg, own, 0, own.count, 0);
}

WEFT_FUNCTION void sort_tile(const row_arguments *arg, tile part) {
    sort_by_radix(arg, part.whole, part.first, part.first + part.count, merges_of(arg, part.whole.count));
}

/* Where the left stretch has got to when the merge has written all before `place`. Ties go to the left. */
WEFT_FUNCTION uint32_t find_split(const WEFT_GLOBAL word *ranks, merge_span both, uint32_t place, word mask) {
    const uint32_t done = place - both.first;
    split_range range = split_range_of(both, place);
    while (range.low < range.high) {
        const uint32_t taken = (range.low + range.high) / 2;
        if ((ranks[both.first + taken] & mask) <= (ranks[both.middle + (done - 1 - taken)] & mask))
            range.low = taken + 1;
        else
            range.high = taken;
    }
    return both.first + range.low;
}

WEFT_FUNCTION void move_rank(buffer target, uint32_t place, buffer source, uint32_t from) {
    target.ranks[place] = source.ranks[from];
    if (source.indices)
        target.indices[place] = source.indices[from];
}

WEFT_FUNCTION void merge_tile(const row_arguments *arg, tile part) {
    const uint32_t merges = merges_of(arg, part.whole.count);
    if (arg->merge >= merges)
        return;
    const uint32_t passes_left = merges - arg->merge, end = part.first + part.count;
    const buffer source = buffer_of(arg, part.whole, passes_left),
                 target = buffer_of(arg, part.whole, passes_left - 1);
    const merge_span both = merge_span_of(arg, part, arg->merge);
    const word mask = key_mask_of(arg);
    uint32_t place = part.first, left = find_split(source.ranks, both, place, mask),
             right = both.middle + (place - left);
    for (; place < end && left < both.middle && right < both.end; place++) {
        const uint32_t takes_right = (source.ranks[right] & mask) < (source.ranks[left] & mask);
        move_rank(target, place, source,
                  left + ((right - left) & (0U - takes_right))); /* with no branch to mispredict */
        right += takes_right;
        left += 1 - takes_right;
    }
    for (uint32_t rest = left < both.middle ? left : right; place < end; place++, rest++)
        move_rank(target, place, source, rest);
    if (passes_left == 1)
        finish_stretch(arg, part.whole, part.first, end);
}

#endif
