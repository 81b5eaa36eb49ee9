/** Loads and stores that tell a GPU more than plain C can. On a CPU they are plain C. */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_LOADS_H
#define WEFT_KERNEL_LOADS_H

#include WEFT_DETAIL_TARGET_HEADER(loads.h)

/**
 * The number or struct that `pointer` points to, in global memory that nothing writes during the launch. CUDA
 * reads it through its read-only path, and may move the load ahead of stores.
 */
#define weft_read_only(pointer) WEFT_DETAIL_READ_ONLY(pointer)

/** Asks a CPU to fetch an address into its cache. Any address will do, and other devices ignore it. */
#define weft_prefetch(pointer) WEFT_DETAIL_PREFETCH(pointer)

/**
 * Move 16 bytes in one instruction, between a local array, or a part of one, and numbers of the same type at
 * `pointer`. That is in global or block-shared memory, and must be a multiple of 16. They are statements.
 */
#define weft_load_16(array, pointer)            \
    do {                                        \
        WEFT_DETAIL_REQUIRE_16(array, pointer); \
        WEFT_DETAIL_LOAD_16(array, pointer);    \
    } while (0)
#define weft_store_16(pointer, array)           \
    do {                                        \
        WEFT_DETAIL_REQUIRE_16(array, pointer); \
        WEFT_DETAIL_STORE_16(pointer, array);   \
    } while (0)

#define WEFT_DETAIL_REQUIRE_16(array, pointer)                                                \
    WEFT_DETAIL_REQUIRE(sizeof(*(array)) == sizeof(*(pointer)) && 16 % sizeof(*(array)) == 0, \
                        "both sides of a 16-byte move need one type, whose size divides 16")

#endif
