#include <weft/kernel.h>

enum { BINS = 16 };

typedef struct block_counts {
    uint32_t counts[BINS];
} block_counts;

WEFT_DEFINE_KERNEL_WITH(count_bytes, block, arg, 256, block_counts, shared, POINTER(uint32_t, counts),
                        POINTER(const uint8_t, bytes), VALUE(uint64_t, size)) {
    WEFT_LANES(block, bin, BINS)
        shared->counts[bin] = 0;
    weft_barrier(block);

    /* Only this block's lanes touch these counts, so on a CPU this is a plain increment. */
    WEFT_FOR(block, i, arg.size)
        weft_atomic_add(&shared->counts[arg.bytes[i] % BINS], 1, WEFT_BLOCK, WEFT_RELAXED);
    weft_barrier(block);

    /* All blocks touch these, but no other launch does. */
    WEFT_LANES(block, bin, BINS)
        weft_atomic_add(&arg.counts[bin], shared->counts[bin], WEFT_GRID, WEFT_RELAXED);
}
