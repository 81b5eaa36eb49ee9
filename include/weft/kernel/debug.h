/** Printing and assertions in kernels. */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_DEBUG_H
#define WEFT_KERNEL_DEBUG_H

#include "../detail/fault.h"

/**
 * printf to standard output, from a lane loop or WEFT_ONCE. The format is a literal; use %ld and %lu for
 * 64-bit integers. The text has been written by the end of the next wait, with the lanes in any order.
 */
#define weft_printf(...) ((void)WEFT_DETAIL_PRINTF(__VA_ARGS__))

/**
 * If `condition` is false, the next wait fails with this file, line and condition. The kernel goes on, so the
 * macro's value is the condition: `if (!weft_assert(block, i < size)) continue;`. With -DWEFT_NO_ASSERT the
 * condition is taken to be true and is not evaluated.
 */
#ifdef WEFT_NO_ASSERT
#define weft_assert(block, condition) weft_detail_holds(sizeof(!(condition)) > 0)
#else
#define weft_assert(block, condition)         \
    weft_detail_holds(                        \
        __builtin_expect(!!(condition), 1) || \
        weft_detail_fail(WEFT_DETAIL_FAULT_OF(block), __LINE__, __FILE__, sizeof __FILE__ - 1, #condition))
#endif

#endif
