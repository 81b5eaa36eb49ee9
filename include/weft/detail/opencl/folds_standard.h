/* What folds.h asks of a dialect, through block-shared scratch, and with sub-groups where there are any. */
#ifndef WEFT_DETAIL_OPENCL_FOLDS_STANDARD_H
#define WEFT_DETAIL_OPENCL_FOLDS_STANDARD_H

/* Leaves in each word the fold of `carried` and the words up to it. */
WEFT_FUNCTION void weft_detail_scan_scratch(weft_block block, int count, bool least, ulong carried) {
    weft_barrier(block);
    if (weft_detail_lane(block) == 0) {
        for (int word = 0; word < count; word++)
            block.scratch[word] = carried = weft_detail_combine(least, carried, block.scratch[word]);
    }
    weft_barrier(block);
}

/* The sum, or the least, of the values up to this lane's. Lanes take turns if there are more than words. */
WEFT_FUNCTION ulong weft_detail_scan_lanes(weft_block block, bool least, ulong value, ulong *total) {
    if (WEFT_DETAIL_HAS_ONE_ITEM)
        return *total = value;
    ulong carried = least ? ~0UL : 0;
    for (int first = 0; first < block.lanes; first += block.scratch_words) {
        const int word = weft_detail_lane(block) - first,
                  count = min(block.scratch_words, block.lanes - first);
        if (word >= 0 && word < count)
            block.scratch[word] = value;
        weft_detail_scan_scratch(block, count, least, carried);
        if (word >= 0 && word < count)
            value = block.scratch[word];
        carried = block.scratch[count - 1];
        weft_barrier(block);
    }
    *total = carried;
    return value;
}

#define WEFT_DETAIL_SCRATCH_FOLDS(type)                                                       \
    WEFT_DETAIL_OVERLOAD type weft_detail_before(weft_block block, type value, type *total) { \
        ulong wide_total;                                                                     \
        const ulong through = weft_detail_scan_lanes(block, false, value, &wide_total);       \
        *total = (type)wide_total;                                                            \
        return (type)through - value;                                                         \
    }                                                                                         \
    WEFT_DETAIL_OVERLOAD type weft_detail_fold(weft_block block, bool least, type value) {    \
        ulong wide_total;                                                                     \
        weft_detail_scan_lanes(block, least, value, &wide_total);                             \
        return (type)wide_total;                                                              \
    }

/*
 * A sub-group has consecutive lanes, but any number of them, so only integers are folded this way. Each
 * sub-group leaves its result in the scratch, in turns if there are more than words, and then every one of
 * them folds those results. weft_detail_join_groups gives each lane a part of the fold over those before
 * `end`.
 */
#define WEFT_DETAIL_SUB_GROUP_FOLDS(type)                                                                    \
    WEFT_DETAIL_OVERLOAD type weft_detail_fold_group(bool least, type value) {                               \
        return least ? sub_group_reduce_min(value) : sub_group_reduce_add(value);                            \
    }                                                                                                        \
    WEFT_DETAIL_OVERLOAD type weft_detail_join_groups(weft_block block, bool least, uint end, type *total) { \
        const uint count = get_num_sub_groups(), words = block.scratch_words;                                \
        type all = least ? ~(type)0 : 0, earlier = all;                                                      \
        for (uint first = 0; first < count; first += words) {                                                \
            if (get_sub_group_local_id() == 0 && get_sub_group_id() - first < words)                         \
                block.scratch[get_sub_group_id() - first] = *total;                                          \
            weft_barrier(block);                                                                             \
            for (uint group = first + get_sub_group_local_id(); group < min(count, first + words);           \
                 group += get_sub_group_size()) {                                                            \
                const type result = (type)block.scratch[group - first];                                      \
                all = weft_detail_combine(least, all, result);                                               \
                earlier = group < end ? weft_detail_combine(least, earlier, result) : earlier;               \
            }                                                                                                \
            weft_barrier(block);                                                                             \
        }                                                                                                    \
        *total = weft_detail_fold_group(least, all);                                                         \
        return earlier;                                                                                      \
    }                                                                                                        \
    WEFT_DETAIL_OVERLOAD type weft_detail_before(weft_block block, type value, type *total) {                \
        const type before = sub_group_scan_exclusive_add(value);                                             \
        *total = sub_group_broadcast(before + value, get_sub_group_size() - 1);                              \
        if (get_num_sub_groups() == 1)                                                                       \
            return before;                                                                                   \
        return before +                                                                                      \
               sub_group_reduce_add(weft_detail_join_groups(block, false, get_sub_group_id(), total));       \
    }                                                                                                        \
    WEFT_DETAIL_OVERLOAD type weft_detail_fold(weft_block block, bool least, type value) {                   \
        value = weft_detail_fold_group(least, value);                                                        \
        if (get_num_sub_groups() == 1)                                                                       \
            weft_barrier(block);                                                                             \
        else                                                                                                 \
            weft_detail_join_groups(block, least, 0, &value);                                                \
        return value;                                                                                        \
    }

#define WEFT_DETAIL_FLOATING_TOTAL(type, bits)                                                            \
    WEFT_DETAIL_OVERLOAD type weft_detail_total(weft_block block, type value) {                           \
        if (WEFT_DETAIL_HAS_ONE_ITEM)                                                                     \
            return value;                                                                                 \
        __local ulong *const sums = block.scratch;                                                        \
        if (weft_detail_lane(block) < WEFT_DETAIL_PARTIAL_SUMS)                                           \
            sums[weft_detail_lane(block)] = as_##bits(value);                                             \
        weft_barrier(block);                                                                              \
        if (weft_detail_lane(block) == 0) {                                                               \
            for (int gap = WEFT_DETAIL_PARTIAL_SUMS / 2; gap > 0; gap /= 2)                               \
                for (int sum = 0; sum < gap; sum++)                                                       \
                    sums[sum] = as_##bits(as_##type((bits)sums[sum]) + as_##type((bits)sums[sum + gap])); \
        }                                                                                                 \
        weft_barrier(block);                                                                              \
        value = as_##type((bits)sums[0]);                                                                 \
        weft_barrier(block);                                                                              \
        return value;                                                                                     \
    }

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_SUB_GROUPS
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
WEFT_DETAIL_SUB_GROUP_FOLDS(uint)
WEFT_DETAIL_SUB_GROUP_FOLDS(ulong)
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_SCRATCH_FOLDS(uint)
WEFT_DETAIL_SCRATCH_FOLDS(ulong)
WEFT_DETAIL_ON_DEVICE endif

WEFT_DETAIL_FLOATING_TOTAL(float, uint)
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_FLOATING_TOTAL(double, ulong)
WEFT_DETAIL_END_IF

WEFT_FUNCTION uint weft_detail_flags_before(weft_block block, bool flag, uint *total) {
    return weft_detail_before(block, (uint)flag, total);
}
/* clang-format on */

#endif
