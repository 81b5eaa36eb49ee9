/* Places in a list. */
#ifndef WEFT_DETAIL_OPENCL_COMPACT_H
#define WEFT_DETAIL_OPENCL_COMPACT_H

#include "folds.h"

/* The sums over the lanes before this one, and over all. */
typedef struct weft_detail_place {
    int32_t before, total;
} weft_detail_place;

WEFT_FUNCTION weft_detail_place weft_detail_offset(weft_block block, int32_t value) {
    uint total;
    const uint before = weft_detail_before(block, (uint)value, &total);
    const weft_detail_place place = {(int32_t)before, (int32_t)total};
    return place;
}

WEFT_FUNCTION weft_detail_place weft_detail_rank(weft_block block, bool flag) {
    uint total;
    const uint before = weft_detail_flags_before(block, flag, &total);
    const weft_detail_place place = {(int32_t)before, (int32_t)total};
    return place;
}

#include "../lanes/compact.h"

#endif
