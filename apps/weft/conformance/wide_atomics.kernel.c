/* This kernel has a file to itself, because not every device has 64-bit atomics. */
#include <weft/kernel.h>

enum { WIDE_TOTAL_COUNT = 4 };

WEFT_DEFINE_KERNEL(fold_wide_words, block, arg, POINTER(uint64_t, totals), POINTER(const uint64_t, words),
                   VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        weft_atomic_add(&arg.totals[0], arg.words[i], WEFT_GRID, WEFT_RELAXED);
        weft_atomic_max(&arg.totals[1], arg.words[i], WEFT_GRID, WEFT_RELAXED);
        weft_atomic_xor(&arg.totals[2], arg.words[i], WEFT_GRID, WEFT_RELAXED);
        weft_atomic_min((WEFT_GLOBAL int64_t *)&arg.totals[3], (int64_t)arg.words[i], WEFT_GRID,
                        WEFT_RELAXED);
    }
}
