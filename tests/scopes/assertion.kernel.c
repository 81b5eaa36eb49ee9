#include "assertion.h"

#include <weft/kernel.h>

WEFT_KERNEL(stay_below, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        if (!weft_assert(block, i < arg.limit)) /* the test knows this line's number */
            continue;
        weft_atomic_add(arg.passed, 1, WEFT_GRID, WEFT_RELAXED);
    }
}
