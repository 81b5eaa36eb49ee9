#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(count_odd, block, arg, POINTER(uint32_t, total), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count)
        weft_atomic_add(arg.total, i % 2, WEFT_GRID, WEFT_RELAXED);
}

/* All blocks share the total, so block scope is too narrow. */
WEFT_DEFINE_KERNEL(count_odd_wrongly, block, arg, POINTER(uint32_t, total), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count)
        weft_atomic_add(arg.total, i % 2, WEFT_BLOCK, WEFT_RELAXED);
}
