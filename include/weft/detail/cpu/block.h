/* On a CPU a block is one call, and its lanes are a loop. */
#ifndef WEFT_DETAIL_CPU_BLOCK_H
#define WEFT_DETAIL_CPU_BLOCK_H

typedef struct weft_block {
    const weft_cpu_launch *launch;
    uint64_t index, count;
    int lanes;
    bool has_tiles; /* constant: one of the kernel's views is tiled */
} weft_block;

/* Lanes are independent by the language's rules, which spares the compiler its checks for aliasing. */
#ifdef __clang__
#define WEFT_DETAIL_INDEPENDENT
#else
#define WEFT_DETAIL_INDEPENDENT _Pragma("GCC ivdep")
#endif

#include "grid.h"

WEFT_FUNCTION void weft_barrier(weft_block block) {
    (void)block;
}

typedef struct weft_detail_share {
    weft_index first, end;
} weft_detail_share;

/* A block takes one stretch of a range, cut at multiples of `unit`, for the sake of the cache. */
WEFT_FUNCTION weft_detail_share weft_detail_share_of(weft_block block, weft_index count, weft_index unit) {
    weft_detail_share share = {0, count};
    if (block.count > 1) {
        weft_index units = count / unit + (count % unit != 0);
        weft_index each = units / block.count, extra = units % block.count;
        weft_index first = block.index * each + (block.index < extra ? block.index : extra);
        weft_index end = first + each + (block.index < extra);
        share.first = first < units ? first * unit : count;
        share.end = end < units ? end * unit : count;
    }
    return share;
}

#define WEFT_BLOCKS(block, i, count)                                                   \
    for (weft_index weft_count_##i = WEFT_DETAIL_STEPS(count),                         \
                    i = weft_detail_share_of(block, weft_count_##i, 1).first,          \
                    weft_end_##i = weft_detail_share_of(block, weft_count_##i, 1).end; \
         i < weft_end_##i; i++)

#define WEFT_LANES(block, i, count) \
    WEFT_DETAIL_INDEPENDENT         \
    for (__typeof__((count) + 0) i = ((void)(block), 0), weft_end_##i = (count); i < weft_end_##i; i++)

#define WEFT_ONCE(block) for (int weft_once_ = ((void)(block), 1); weft_once_; weft_once_ = 0)

#endif
