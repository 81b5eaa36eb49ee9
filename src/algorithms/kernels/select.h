/* Selection in two passes: count in each block's strip, then write each strip after those before it. */
#ifndef WEFT_ALGORITHMS_KERNELS_SELECT_H
#define WEFT_ALGORITHMS_KERNELS_SELECT_H

#include "algorithms/kernels/units.h"
#include "algorithms/kernels/words.h"

enum { SELECT_BATCH = WEFT_TUNE(512, 2048) };

typedef struct select_shared {
    int32_t kept[SELECT_BATCH];
} select_shared;

WEFT_FUNCTION bool is_kept(weft_order order, uint32_t is_inverted, word bits) {
    return (uint32_t)(place_of(order, bits) <= (word)order.last_place) != is_inverted;
}

WORD_KERNEL(weft_count_strips, WEFT_DEFAULT_LANES, weft_no_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    uint64_t kept = 0;
    for (uint64_t first = strip.first; first < strip.end; first += COLLECTIVE_LIMIT) {
        const WEFT_GLOBAL word *tested = (const WEFT_GLOBAL word *)arg.tested + first;
        kept += WEFT_BLOCK_SUM(block, i, part_before(strip.end, first, COLLECTIVE_LIMIT),
                               (word)is_kept(arg.order, arg.is_inverted, tested[i]));
    }
    WEFT_ONCE(block) {
        arg.partials[weft_block_index(block)] = kept;
    }
}

WORD_KERNEL(weft_select_strips, WEFT_DEFAULT_LANES, select_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    uint64_t next = WEFT_BLOCK_SUM(block, i, weft_block_index(block), arg.partials[i]);
    for (uint64_t first = strip.first; first < strip.end; first += SELECT_BATCH) {
        const WEFT_GLOBAL word *tested = (const WEFT_GLOBAL word *)arg.tested + first;
        int32_t kept = 0;
        WEFT_COMPACT(block, i, 0, part_before(strip.end, first, SELECT_BATCH),
                     is_kept(arg.order, arg.is_inverted, tested[i]), shared->kept, SELECT_BATCH, kept);
        weft_barrier(block);
        const int32_t fitting = part_before(arg.capacity, next, kept);
        if (arg.source) {
            const WEFT_GLOBAL word *source = (const WEFT_GLOBAL word *)arg.source + first;
            WEFT_LANES(block, i, fitting) {
                ((WEFT_GLOBAL word *)arg.target)[next + i] = source[shared->kept[i]];
            }
        } else {
            WEFT_LANES(block, i, fitting) {
                store_index(arg.target, arg.index_bytes, next + i, first + shared->kept[i]);
            }
        }
        next += kept;
        weft_barrier(block);
    }
    if (is_last_block(block)) {
        WEFT_ONCE(block) {
            *arg.selected = next;
        }
    }
}

#endif
