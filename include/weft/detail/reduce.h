/*
 * The order of a reduction, which every target keeps:
 *
 *   1. Term i goes to slot i % 256. Each slot starts as the identity, and takes its terms from left to right.
 *   2. Each group of 32 slots is folded in halves, as a warp does it.
 *   3. The results of the 8 groups are folded in halves.
 *
 * A slot or a group that got no term is left out. WEFT_DETAIL_REDUCE, which the target gives, does this with
 * the names that WEFT_DETAIL_BLOCK_REDUCE declares.
 */
#ifndef WEFT_DETAIL_REDUCE_H
#define WEFT_DETAIL_REDUCE_H

#include "reduction.h"

enum { WEFT_DETAIL_REDUCTION_GROUPS = WEFT_DETAIL_REDUCTION_SLOTS / WEFT_WARP_LANES };

#include WEFT_DETAIL_TARGET_HEADER(reduce.h)

#define WEFT_DETAIL_BLOCK_REDUCE(block, i, count, value, combine, identity)                    \
    WEFT_DETAIL_BEGIN_EXPRESSION                                                               \
        const int32_t weft_end_ = (int32_t)(count);                                            \
        const int32_t weft_used_ =                                                             \
            weft_end_ < WEFT_DETAIL_REDUCTION_SLOTS ? weft_end_ : WEFT_DETAIL_REDUCTION_SLOTS; \
        int32_t i = 0;                                                                         \
        typedef WEFT_DETAIL_TYPE_OF_VALUE(value) weft_term_;                                   \
        WEFT_DETAIL_REQUIRE(sizeof(weft_term_) <= WEFT_DETAIL_MOST_REDUCED_BYTES,              \
                            "a reduction's type is limited to 1 KiB");                         \
        const weft_term_ weft_identity_ = identity;                                            \
        weft_term_ weft_result_ = weft_identity_;                                              \
        weft_barrier(block);                                                                   \
        WEFT_DETAIL_REDUCE(block, i, value, combine)                                           \
        weft_barrier(block);                                                                   \
    WEFT_DETAIL_END_EXPRESSION(weft_result_)

/* A block of the kernel reduces one chunk, of terms or of earlier results. The type
 * of its block-shared memory, which it does not use, tells the launch the size of a result. */
#define WEFT_DETAIL_REDUCTION(name, i, arg, combine, identity)                                               \
    WEFT_FUNCTION name##_result weft_term_##name(weft_index, name##_arguments);                              \
    WEFT_DETAIL_DEFINE_DECLARED(name, weft_block_, weft_arg_, WEFT_DETAIL_REDUCTION_SLOTS, name##_result,    \
                                weft_shared_) {                                                              \
        const weft_index weft_first_ = weft_block_index(weft_block_) * weft_arg_.weft_chunk_terms;           \
        const weft_index weft_count_ =                                                                       \
            weft_min(weft_arg_.weft_terms - weft_first_, weft_arg_.weft_chunk_terms);                        \
        name##_result weft_total_;                                                                           \
        if (weft_arg_.weft_partials)                                                                         \
            weft_total_ = WEFT_BLOCK_REDUCE(weft_block_, weft_at_, weft_count_,                              \
                                            weft_arg_.weft_partials[weft_at_], combine, identity);           \
        else                                                                                                 \
            weft_total_ = WEFT_BLOCK_REDUCE(weft_block_, weft_at_, weft_count_,                              \
                                            weft_term_##name(weft_first_ + (weft_index)weft_at_, weft_arg_), \
                                            combine, identity);                                              \
        WEFT_ONCE(weft_block_) {                                                                             \
            if (weft_arg_.weft_results)                                                                      \
                weft_arg_.weft_results[weft_block_index(weft_block_)] = weft_total_;                         \
            else                                                                                             \
                weft_detail_fail(WEFT_DETAIL_FAULT_OF(weft_block_), __LINE__, __FILE__, sizeof __FILE__ - 1, \
                                 "a reduction is launched with WEFT_LAUNCH_REDUCTION");                      \
        }                                                                                                    \
    }                                                                                                        \
    WEFT_FUNCTION name##_result weft_term_##name(__attribute__((unused)) const weft_index i,                 \
                                                 __attribute__((unused)) const name##_arguments arg)

#endif
