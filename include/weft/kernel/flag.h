/**
 * A flag that any lane may raise, and a barrier that tells all lanes whether one did.
 *
 *     weft_flag changed = {0};
 *     do {
 *         WEFT_LANES(block, i, count)
 *             weft_flag_raise(&changed, relax(shared, i));
 *     } while (weft_barrier_any(block, &changed));
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_FLAG_H
#define WEFT_KERNEL_FLAG_H

/** A local variable of uniform code, which starts as {0}. Only weft_barrier_any reads it. */
typedef struct weft_flag {
    int32_t weft_raised;
} weft_flag;

/** Raises the flag if `condition` holds. It may stand in any lane loop, and leaves that loop vectorisable. */
#define weft_flag_raise(flag, condition) ((void)((flag)->weft_raised |= (condition) ? 1 : 0))

/** A weft_barrier that returns whether any lane has raised the flag, and lowers it. */
#define weft_barrier_any(block, flag) WEFT_DETAIL_BARRIER_ANY(block, weft_detail_lower(&(flag)->weft_raised))

#include "../detail/flag.h"

#endif
