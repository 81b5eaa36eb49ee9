/*
 * Places in a list. The device's dialect gives weft_detail_scan(block, least, value, &total), which all lanes
 * call together: the sum, or the least, of the values up to this lane's.
 */
#ifndef WEFT_DETAIL_OPENCL_COMPACT_H
#define WEFT_DETAIL_OPENCL_COMPACT_H

WEFT_FUNCTION ulong weft_detail_combine(bool least, ulong left, ulong right) {
    return least ? min(left, right) : left + right;
}

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
#include "scan_nvidia.h"
WEFT_DETAIL_ON_DEVICE else
#include "scan_standard.h"
WEFT_DETAIL_ON_DEVICE endif

/* The sums over the lanes before this one, and over all. */
typedef struct weft_detail_place {
    int32_t before, total;
} weft_detail_place;
/* clang-format on */

WEFT_FUNCTION weft_detail_place weft_detail_offset(weft_block block, int32_t value) {
    uint total;
    const uint through = weft_detail_scan(block, false, (uint)value, &total);
    const weft_detail_place place = {(int32_t)(through - (uint)value), (int32_t)total};
    return place;
}

WEFT_FUNCTION weft_detail_place weft_detail_rank(weft_block block, bool flag) {
    return weft_detail_offset(block, flag);
}

#include "../lanes/compact.h"

#endif
