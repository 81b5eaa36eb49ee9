/* weft_barrier_any, for targets with no instruction for it. */
#ifndef WEFT_DETAIL_FLAG_H
#define WEFT_DETAIL_FLAG_H

WEFT_FUNCTION bool weft_detail_lower(int32_t *raised) {
    const bool was_raised = *raised;
    *raised = 0;
    return was_raised;
}

/* Where lanes are threads each has a flag of its own, and where they are a loop they share one. */
#ifndef WEFT_DETAIL_BARRIER_ANY
#define WEFT_DETAIL_BARRIER_ANY(block, raised)                              \
    (__extension__({                                                        \
        const bool weft_was_raised_ = (raised);                             \
        WEFT_BLOCK_ANY(block, weft_lane_, (block).lanes, weft_was_raised_); \
    }))
#endif

#endif
