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

typedef ARGUMENTS_OF(weft_select_strips) select_arguments;

/* Moves an element of any size from `index` of the source to `place` in the target. */
WEFT_FUNCTION void move_kept(select_arguments arg, uint64_t place, uint64_t index) {
    move_element((WEFT_GLOBAL char *)arg.target + offset_of(arg.target_walk, place),
                 (const WEFT_GLOBAL char *)arg.source + offset_of(arg.source_walk, index),
                 arg.target_walk.element_bytes, arg.unit, true);
}

WORD_KERNEL(weft_count_strips, WEFT_DEFAULT_LANES, weft_no_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    uint64_t kept = 0;
    for (uint64_t first = strip.first; first < strip.end; first += COLLECTIVE_LIMIT) {
        kept += WEFT_BLOCK_SUM(
            block, i, part_before(strip.end, first, COLLECTIVE_LIMIT),
            (word)is_kept(arg.order, arg.is_inverted, word_at(arg.tested, arg.tests_bytes, first + i)));
    }
    WEFT_ONCE(block) {
        arg.partials[weft_block_index(block)] = kept;
    }
}

/* Lists the places of those that are kept among `count` from `first`, writes them from `next`, and counts
 * them. */
WEFT_FUNCTION int32_t select_batch(weft_block block, WEFT_SHARED select_shared *shared, select_arguments arg,
                                   uint64_t first, int32_t count, uint64_t next) {
    int32_t kept = 0;
    WEFT_COMPACT(block, i, 0, count,
                 is_kept(arg.order, arg.is_inverted, word_at(arg.tested, arg.tests_bytes, first + i)),
                 shared->kept, SELECT_BATCH, kept);
    const int32_t fitting = part_before(arg.capacity, next, kept);
    if (arg.source && !arg.unit) {
        const WEFT_GLOBAL word *source = (const WEFT_GLOBAL word *)arg.source + first;
        WEFT_LANES(block, i, fitting) {
            ((WEFT_GLOBAL word *)arg.target)[next + i] = source[shared->kept[i]];
        }
    } else if (arg.source) {
        WEFT_LANES(block, i, fitting) {
            move_kept(arg, next + i, first + shared->kept[i]);
        }
    } else {
        WEFT_LANES(block, i, fitting) {
            store_index(arg.target, arg.index_bytes, next + i, first + shared->kept[i]);
        }
    }
    weft_barrier(block);
    return kept;
}

#if LANES_ARE_A_LOOP && WORD_BITS == 32
#include "algorithms/kernels/select_in_vectors.h"
#else
#define select_whole_batches(arg, first, end, next) (void)(next)
#endif

WORD_KERNEL(weft_select_strips, WEFT_DEFAULT_LANES, select_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    uint64_t first = strip.first, next = WEFT_BLOCK_SUM(block, i, weft_block_index(block), arg.partials[i]);
    select_whole_batches(arg, &first, strip.end, &next);
    for (; first < strip.end; first += SELECT_BATCH)
        next += select_batch(block, shared, arg, first, part_before(strip.end, first, SELECT_BATCH), next);
    if (is_last_block(block)) {
        WEFT_ONCE(block) {
            *arg.selected = next;
        }
    }
}

#endif
