#include "count.h"

#include <weft/kernel.h>

WEFT_KERNEL(count_blocks, block, arg) {
    WEFT_ONCE(block) {
        weft_atomic_add(arg.total, 1U, WEFT_GRID, WEFT_RELAXED);
    }
}
