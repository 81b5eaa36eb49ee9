/*
 * Selecting 32-bit words on a CPU. They are packed a vector at a time, which spares the gather by index that
 * select_batch needs: on many processors that is slower than a plain loop.
 */
#ifndef WEFT_ALGORITHMS_KERNELS_SELECT_IN_VECTORS_H
#define WEFT_ALGORITHMS_KERNELS_SELECT_IN_VECTORS_H

WEFT_FUNCTION int32_t pack_batch(select_arguments arg, bool tests_bytes, uint64_t first, int32_t *packed) {
    int32_t kept = 0;
    for (uint64_t group = first; group < first + SELECT_BATCH; group += WEFT_DETAIL_GROUP) {
        _Alignas(64) int32_t flags[WEFT_DETAIL_GROUP];
        WEFT_UNROLL_BY(1)
        for (int k = 0; k < WEFT_DETAIL_GROUP; k++)
            flags[k] = is_kept(arg.order, arg.is_inverted, word_at(arg.tested, tests_bytes, group + k));
        const uint32_t mask = weft_detail_nonzero(flags);
        weft_detail_pack(packed + kept, mask, (const int32_t *)arg.source + group);
        kept += __builtin_popcount(mask);
    }
    return kept;
}

/* Moves `first` and `next` on past what it has done, which is nothing unless words are being selected. */
WEFT_FUNCTION void select_whole_batches(select_arguments arg, uint64_t *first, uint64_t end, uint64_t *next) {
    for (; arg.source && !arg.unit && *first + SELECT_BATCH <= end; *first += SELECT_BATCH) {
        int32_t packed[SELECT_BATCH];
        const int32_t kept =
            arg.tests_bytes ? pack_batch(arg, true, *first, packed) : pack_batch(arg, false, *first, packed);
        const int32_t fitting = part_before(arg.capacity, *next, kept);
        if (fitting > 0)
            __builtin_memcpy((word *)arg.target + *next, packed, (size_t)fitting * sizeof(word));
        *next += kept;
    }
}

#endif
