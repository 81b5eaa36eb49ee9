/* A scan over a block's lanes from NVIDIA's warp shuffles. */
#ifndef WEFT_DETAIL_OPENCL_SCAN_NVIDIA_H
#define WEFT_DETAIL_OPENCL_SCAN_NVIDIA_H

/* The value of the lane `source` % 32 of this warp. */
WEFT_DETAIL_OVERLOAD uint weft_detail_shuffle(uint value, int source) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(value) : "r"(value), "r"(source));
    return value;
}

WEFT_DETAIL_OVERLOAD ulong weft_detail_shuffle(ulong value, int source) {
    return upsample(weft_detail_shuffle((uint)(value >> 32), source),
                    weft_detail_shuffle((uint)value, source));
}

#define WEFT_DETAIL_NVIDIA_SCAN(type)                                                                   \
    WEFT_DETAIL_OVERLOAD type weft_detail_scan_warp(int lane, bool least, type value) {                 \
        for (int gap = 1; gap < WEFT_WARP_LANES; gap *= 2) {                                            \
            const type lower = weft_detail_shuffle(value, lane - gap);                                  \
            value = lane >= gap ? (type)weft_detail_combine(least, lower, value) : value;               \
        }                                                                                               \
        return value;                                                                                   \
    }                                                                                                   \
    WEFT_DETAIL_OVERLOAD type weft_detail_scan(weft_block block, bool least, type value, type *total) { \
        const int warp = weft_detail_lane(block) / WEFT_WARP_LANES,                                     \
                  lane = weft_detail_lane(block) % WEFT_WARP_LANES;                                     \
        value = weft_detail_scan_warp(lane, least, value);                                              \
        if (block.lanes == WEFT_WARP_LANES) {                                                           \
            *total = weft_detail_shuffle(value, WEFT_WARP_LANES - 1);                                   \
            return value;                                                                               \
        }                                                                                               \
        if (lane == WEFT_WARP_LANES - 1)                                                                \
            block.scratch[warp] = value;                                                                \
        weft_barrier(block);                                                                            \
        const type warps = weft_detail_scan_warp(                                                       \
            lane, least, lane < block.lanes / WEFT_WARP_LANES ? (type)block.scratch[lane] : 0);         \
        weft_barrier(block);                                                                            \
        *total = weft_detail_shuffle(warps, block.lanes / WEFT_WARP_LANES - 1);                         \
        const type earlier = weft_detail_shuffle(warps, warp - 1);                                      \
        return warp > 0 ? (type)weft_detail_combine(least, earlier, value) : value;                     \
    }

WEFT_DETAIL_NVIDIA_SCAN(uint)
WEFT_DETAIL_NVIDIA_SCAN(ulong)

#endif
