/* What lanes/collective.h asks of a target, from warp instructions. A block of one warp needs no scratch. */
#ifndef WEFT_DETAIL_CUDA_COLLECTIVE_H
#define WEFT_DETAIL_CUDA_COLLECTIVE_H

#include "compact.h"

template <bool least, typename Number> WEFT_FUNCTION Number weft_detail_warp_fold(Number value) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Number) == 4 && !WEFT_DETAIL_IS_FLOATING(Number))
        value = least ? __reduce_min_sync(~0U, value) : __reduce_add_sync(~0U, value);
    else
#endif
    {
#pragma unroll
        for (int width = WEFT_WARP_LANES / 2; width > 0; width /= 2) {
            const Number other = __shfl_xor_sync(~0U, value, width);
            value = least ? (other < value ? other : value) : weft_detail_add(value, other);
        }
    }
    return value;
}

/* Hands lane k of every warp the value of warp k, or `absent` past the last warp. */
template <typename Number>
WEFT_FUNCTION Number weft_detail_gather_warps(weft_block block, Number of_warp, Number absent) {
    __shared__ Number values[WEFT_WARP_LANES];
    const int lane = threadIdx.x % WEFT_WARP_LANES;
    if (lane == 0)
        values[threadIdx.x / WEFT_WARP_LANES] = of_warp;
    __syncthreads();
    const Number value = lane < block.lanes / WEFT_WARP_LANES ? values[lane] : absent;
    __syncthreads();
    return value;
}

template <bool least, typename Number>
WEFT_FUNCTION Number weft_detail_fold(weft_block block, Number value, Number identity) {
    value = weft_detail_warp_fold<least>(value);
    if (block.lanes > WEFT_WARP_LANES)
        return weft_detail_warp_fold<least>(weft_detail_gather_warps(block, value, identity));
    __syncwarp();
    return value;
}

template <typename Number> WEFT_FUNCTION Number weft_detail_total(weft_block block, Number value) {
    return weft_detail_fold<false>(block, value, (Number)0);
}

template <typename Key> WEFT_FUNCTION Key weft_detail_least(weft_block block, Key key) {
    return weft_detail_fold<true>(block, key, ~(Key)0);
}

WEFT_FUNCTION uint32_t weft_detail_before(weft_block block, uint32_t value, uint32_t *total) {
    const weft_detail_place place = weft_detail_offset(block, (int32_t)value);
    *total = (uint32_t)place.total;
    return (uint32_t)place.before;
}

WEFT_FUNCTION uint64_t weft_detail_warp_before(uint64_t value, uint64_t *total) {
    uint64_t sum = value;
#pragma unroll
    for (unsigned step = 1; step < WEFT_WARP_LANES; step *= 2) {
        const uint64_t lower = __shfl_up_sync(~0U, sum, step);
        sum += threadIdx.x % WEFT_WARP_LANES >= step ? lower : 0;
    }
    *total = __shfl_sync(~0U, sum, WEFT_WARP_LANES - 1);
    return sum - value;
}

WEFT_FUNCTION uint64_t weft_detail_before(weft_block block, uint64_t value, uint64_t *total) {
    const uint64_t in_warp = weft_detail_warp_before(value, total);
    if (block.lanes == WEFT_WARP_LANES)
        return in_warp;
    const uint64_t warps =
        weft_detail_warp_before(weft_detail_gather_warps(block, *total, (uint64_t)0), total);
    return __shfl_sync(~0U, warps, threadIdx.x / WEFT_WARP_LANES) + in_warp;
}

#include "../lanes/collective.h"

#endif
