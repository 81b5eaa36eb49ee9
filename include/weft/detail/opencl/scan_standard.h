/* A scan over a block's lanes through block-shared scratch, in turns if there are more lanes than words. */
#ifndef WEFT_DETAIL_OPENCL_SCAN_STANDARD_H
#define WEFT_DETAIL_OPENCL_SCAN_STANDARD_H

/* Leaves in each word the fold of `carried` and the words up to it. */
WEFT_FUNCTION void weft_detail_scan_scratch(weft_block block, int count, bool least, ulong carried) {
    weft_barrier(block);
    if (weft_detail_lane(block) == 0) {
        for (int word = 0; word < count; word++)
            block.scratch[word] = carried = weft_detail_combine(least, carried, block.scratch[word]);
    }
    weft_barrier(block);
}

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

WEFT_DETAIL_OVERLOAD ulong weft_detail_scan(weft_block block, bool least, ulong value, ulong *total) {
    return weft_detail_scan_lanes(block, least, value, total);
}

WEFT_DETAIL_OVERLOAD uint weft_detail_scan(weft_block block, bool least, uint value, uint *total) {
    ulong wide_total;
    value = (uint)weft_detail_scan_lanes(block, least, value, &wide_total);
    *total = (uint)wide_total;
    return value;
}

#endif
