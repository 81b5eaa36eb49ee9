/*
 * What lanes/compact.h and lanes/collective.h ask of a target, for targets with no warp instructions. The
 * target gives weft_detail_scratch(block): a WEFT_SHARED pointer to one uint64_t for each lane.
 */
#ifndef WEFT_DETAIL_LANES_SCRATCH_H
#define WEFT_DETAIL_LANES_SCRATCH_H

#include "../keys.h"

/* The sums over the lanes before this one, and over all. */
typedef struct weft_detail_place {
    int32_t before, total;
} weft_detail_place;

enum { WEFT_DETAIL_SEGMENTS = 8 };

WEFT_FUNCTION uint64_t WEFT_DETAIL_TYPED(weft_detail_before, uint64_t)(weft_block block, uint64_t value,
                                                                       uint64_t *total) {
    WEFT_SHARED uint64_t *sums = weft_detail_scratch(block);
    const int lane = weft_detail_lane(block), length = block.lanes / WEFT_DETAIL_SEGMENTS;
    sums[lane] = value;
    weft_barrier(block);
    if (lane < WEFT_DETAIL_SEGMENTS) {
        for (int at = lane * length + 1; at < (lane + 1) * length; at++)
            sums[at] += sums[at - 1];
    }
    weft_barrier(block);
    uint64_t before = sums[lane] - value, all = 0;
    for (int last = length - 1; last < block.lanes; last += length) {
        before += last < lane ? sums[last] : 0;
        all += sums[last];
    }
    weft_barrier(block);
    *total = all;
    return before;
}

WEFT_FUNCTION uint32_t WEFT_DETAIL_TYPED(weft_detail_before, uint32_t)(weft_block block, uint32_t value,
                                                                       uint32_t *total) {
    uint64_t wide_total = 0;
    const uint64_t before =
        WEFT_DETAIL_NAMED(weft_detail_before, uint64_t)(block, (uint64_t)value, &wide_total);
    *total = (uint32_t)wide_total;
    return (uint32_t)before;
}

WEFT_FUNCTION weft_detail_place weft_detail_offset(weft_block block, int32_t value) {
    uint32_t total = 0;
    const uint32_t before =
        WEFT_DETAIL_PICK_UNSIGNED(weft_detail_before, total)(block, (uint32_t)value, &total);
    const weft_detail_place place = {(int32_t)before, (int32_t)total};
    return place;
}

WEFT_FUNCTION weft_detail_place weft_detail_rank(weft_block block, bool flag) {
    return weft_detail_offset(block, flag);
}

/* Values cross the scratch as keys, so that it has one type. The last 32 are folded in halves. */
#define WEFT_DETAIL_DEFINE_FOLD(function, type, key_type, COMBINE)                                     \
    WEFT_FUNCTION void function##_step_##type(type like, WEFT_SHARED uint64_t *keys, int target,       \
                                              int source) {                                            \
        const type left = WEFT_DETAIL_PICK(weft_detail_from_key, like)(like, (key_type)keys[target]);  \
        const type right = WEFT_DETAIL_PICK(weft_detail_from_key, like)(like, (key_type)keys[source]); \
        keys[target] = WEFT_DETAIL_KEY(COMBINE(left, right));                                          \
    }                                                                                                  \
    WEFT_FUNCTION type WEFT_DETAIL_TYPED(function, type)(weft_block block, type value) {               \
        WEFT_SHARED uint64_t *keys = weft_detail_scratch(block);                                       \
        const int lane = weft_detail_lane(block);                                                      \
        keys[lane] = WEFT_DETAIL_KEY(value);                                                           \
        weft_barrier(block);                                                                           \
        for (int source = lane + WEFT_WARP_LANES; lane < WEFT_WARP_LANES && source < block.lanes;      \
             source += WEFT_WARP_LANES)                                                                \
            function##_step_##type(value, keys, lane, source);                                         \
        weft_barrier(block);                                                                           \
        for (int width = WEFT_WARP_LANES / 2; lane == 0 && width > 0; width /= 2) {                    \
            for (int target = 0; target < width; target++)                                             \
                function##_step_##type(value, keys, target, target + width);                           \
        }                                                                                              \
        weft_barrier(block);                                                                           \
        const key_type result = (key_type)keys[0];                                                     \
        weft_barrier(block);                                                                           \
        return WEFT_DETAIL_PICK(weft_detail_from_key, value)(value, result);                           \
    }

#define WEFT_DETAIL_LESSER(left, right) ((right) < (left) ? (right) : (left))

WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, int32_t, uint32_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, uint32_t, uint32_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, int64_t, uint64_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, uint64_t, uint64_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, float, uint32_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_total, double, uint64_t, WEFT_DETAIL_ADD)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_least, uint32_t, uint32_t, WEFT_DETAIL_LESSER)
WEFT_DETAIL_DEFINE_FOLD(weft_detail_least, uint64_t, uint64_t, WEFT_DETAIL_LESSER)

#endif
