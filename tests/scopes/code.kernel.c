/* Compiled but never run: code.sh reads what each scope becomes. SCOPE comes from the command line. */
#include <weft/kernel.h>

#ifndef SCOPE
#define SCOPE WEFT_GRID
#endif
#ifndef ORDER
#define ORDER WEFT_SEQ_CST
#endif

#define WORDS(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, words)        \
    POINTER(int64_t, longs)         \
    POINTER(float, floats)          \
    VALUE(int32_t, count)
WEFT_DECLARE_KERNEL(every_operation, WORDS);

typedef struct bins {
    uint32_t counts[64];
} bins;

WEFT_KERNEL_WITH(every_operation, block, arg, 32, bins, shared) {
    WEFT_LANES(block, i, 64)
        shared->counts[i] = 0;
    weft_barrier(block);
    WEFT_FOR(block, i, arg.count) {
        const uint32_t word = weft_atomic_load(&arg.words[i], SCOPE, ORDER);
        weft_atomic_store(&arg.words[word], 1, SCOPE, ORDER);
        weft_atomic_add(&shared->counts[word % 64], 1, SCOPE, ORDER);
        weft_atomic_exchange(&arg.longs[word], 2, SCOPE, ORDER);
        weft_atomic_compare_exchange(&arg.longs[i], 2, 3, SCOPE, ORDER);
        weft_fence(SCOPE, ORDER);
        weft_atomic_subtract(&arg.longs[word + 1], 1, SCOPE, ORDER);
        weft_atomic_min(&arg.words[word + 1], 4, SCOPE, ORDER);
        weft_atomic_and(&arg.words[word + 2], 5, SCOPE, ORDER);
        weft_atomic_or(&arg.words[word + 3], 6, SCOPE, ORDER);
        weft_atomic_xor(&arg.words[word + 4], 7, SCOPE, ORDER);
        weft_atomic_add(&arg.floats[word], 1, SCOPE, ORDER);
        weft_atomic_max(&arg.floats[i], 1, SCOPE, ORDER);
    }
    const uint32_t total = weft_block_exclusive_scan(block, shared->counts, 64);
    const uint32_t least = WEFT_BLOCK_MIN(block, i, 64, shared->counts[i]);
    WEFT_ONCE(block)
        arg.words[0] = total + least;
}
