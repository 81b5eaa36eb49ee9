/* What folds.h asks of a dialect, from NVIDIA's warp instructions. */
#ifndef WEFT_DETAIL_OPENCL_FOLDS_NVIDIA_H
#define WEFT_DETAIL_OPENCL_FOLDS_NVIDIA_H

/* The value of the lane `source` % 32 of this warp. */
WEFT_DETAIL_OVERLOAD uint weft_detail_shuffle(uint value, int source) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(value) : "r"(value), "r"(source));
    return value;
}

WEFT_DETAIL_OVERLOAD ulong weft_detail_shuffle(ulong value, int source) {
    return upsample(weft_detail_shuffle((uint)(value >> 32), source),
                    weft_detail_shuffle((uint)value, source));
}

/* The shuffle's own predicate says whether there is a lane that far below, which saves a comparison. */
WEFT_DETAIL_OVERLOAD uint weft_detail_scan_warp(int lane, uint value) {
    WEFT_UNROLL
    for (int gap = 1; gap < WEFT_WARP_LANES; gap *= 2)
        __asm__ volatile("{ .reg .pred inside; .reg .u32 lower;\n"
                         "shfl.sync.up.b32 lower|inside, %0, %1, 0, 0xffffffff;\n"
                         "@inside add.u32 %0, %0, lower; }"
                         : "+r"(value)
                         : "r"(gap));
    return value;
}

WEFT_DETAIL_OVERLOAD ulong weft_detail_scan_warp(int lane, ulong value) {
    WEFT_UNROLL
    for (int gap = 1; gap < WEFT_WARP_LANES; gap *= 2) {
        const ulong lower = weft_detail_shuffle(value, lane - gap);
        value += lane >= gap ? lower : 0;
    }
    return value;
}

#define WEFT_DETAIL_FOLD_BY_SHUFFLES(lane, least, value)   \
    WEFT_UNROLL                                            \
    for (int gap = WEFT_WARP_LANES / 2; gap > 0; gap /= 2) \
    (value) = weft_detail_combine(least, value, weft_detail_shuffle(value, (lane) ^ gap))

/* clang-format off */
WEFT_DETAIL_OVERLOAD uint weft_detail_fold_warp(int lane, bool least, uint value) {
WEFT_DETAIL_ON_DEVICE if WEFT_OPENCL_NVIDIA >= 8
    if (least)
        __asm__ volatile("redux.sync.min.u32 %0, %1, 0xffffffff;" : "=r"(value) : "r"(value));
    else
        __asm__ volatile("redux.sync.add.u32 %0, %1, 0xffffffff;" : "=r"(value) : "r"(value));
WEFT_DETAIL_ON_DEVICE else
    WEFT_DETAIL_FOLD_BY_SHUFFLES(lane, least, value);
WEFT_DETAIL_ON_DEVICE endif
    return value;
}
/* clang-format on */

WEFT_DETAIL_OVERLOAD ulong weft_detail_fold_warp(int lane, bool least, ulong value) {
    WEFT_DETAIL_FOLD_BY_SHUFFLES(lane, least, value);
    return value;
}

/* Hands lane k of every warp the value of warp k, or `absent` past the last warp. */
WEFT_FUNCTION ulong weft_detail_gather_warps(weft_block block, ulong of_warp, ulong absent) {
    const int lane = weft_detail_lane(block) % WEFT_WARP_LANES;
    if (lane == 0)
        block.scratch[weft_detail_lane(block) / WEFT_WARP_LANES] = of_warp;
    weft_barrier(block);
    const ulong value = lane < block.lanes / WEFT_WARP_LANES ? block.scratch[lane] : absent;
    weft_barrier(block);
    return value;
}

/* weft_detail_join_warps turns the sum over a warp's earlier lanes, and its total, into the block's. */
#define WEFT_DETAIL_NVIDIA_FOLDS(type)                                                                    \
    WEFT_DETAIL_OVERLOAD type weft_detail_join_warps(weft_block block, type before, type *total) {        \
        if (block.lanes == WEFT_WARP_LANES)                                                               \
            return before;                                                                                \
        const type own = (type)weft_detail_gather_warps(block, *total, 0);                                \
        const type through = weft_detail_scan_warp(weft_detail_lane(block) % WEFT_WARP_LANES, own);       \
        *total = weft_detail_shuffle(through, WEFT_WARP_LANES - 1);                                       \
        return before + weft_detail_shuffle(through - own, weft_detail_lane(block) / WEFT_WARP_LANES);    \
    }                                                                                                     \
    WEFT_DETAIL_OVERLOAD type weft_detail_before(weft_block block, type value, type *total) {             \
        const type through = weft_detail_scan_warp(weft_detail_lane(block) % WEFT_WARP_LANES, value);     \
        *total = weft_detail_shuffle(through, WEFT_WARP_LANES - 1);                                       \
        return weft_detail_join_warps(block, through - value, total);                                     \
    }                                                                                                     \
    WEFT_DETAIL_OVERLOAD type weft_detail_fold(weft_block block, bool least, type value) {                \
        const int lane = weft_detail_lane(block) % WEFT_WARP_LANES;                                       \
        value = weft_detail_fold_warp(lane, least, value);                                                \
        if (block.lanes > WEFT_WARP_LANES)                                                                \
            return weft_detail_fold_warp(lane, least,                                                     \
                                         (type)weft_detail_gather_warps(block, value, least ? ~0UL : 0)); \
        weft_barrier(block);                                                                              \
        return value;                                                                                     \
    }

WEFT_DETAIL_NVIDIA_FOLDS(uint)
WEFT_DETAIL_NVIDIA_FOLDS(ulong)

WEFT_FUNCTION uint weft_detail_flags_before(weft_block block, bool flag, uint *total) {
    uint flags;
    __asm__ volatile("{ .reg .pred raised; setp.ne.u32 raised, %1, 0;\n"
                     "vote.sync.ballot.b32 %0, raised, 0xffffffff; }"
                     : "=r"(flags)
                     : "r"((uint)flag));
    *total = popcount(flags);
    const uint earlier_lanes = (1U << weft_detail_lane(block) % WEFT_WARP_LANES) - 1;
    return weft_detail_join_warps(block, (uint)popcount(flags & earlier_lanes), total);
}

#define WEFT_DETAIL_NVIDIA_TOTAL(type, bits)                                                          \
    WEFT_DETAIL_OVERLOAD type weft_detail_total(weft_block block, type value) {                       \
        WEFT_UNROLL                                                                                   \
        for (int gap = WEFT_WARP_LANES / 2; gap > 0; gap /= 2)                                        \
            value += as_##type(weft_detail_shuffle(as_##bits(value), weft_detail_lane(block) ^ gap)); \
        if (block.lanes > WEFT_WARP_LANES)                                                            \
            return as_##type(                                                                         \
                weft_detail_shuffle((bits)weft_detail_gather_warps(block, as_##bits(value), 0), 0));  \
        weft_barrier(block);                                                                          \
        return value;                                                                                 \
    }

WEFT_DETAIL_NVIDIA_TOTAL(float, uint)
WEFT_DETAIL_NVIDIA_TOTAL(double, ulong)

#endif
