#include "strided.h"

#include <weft/kernel.h>

WEFT_KERNEL(weft_copy_strided, block, arg) {
    WEFT_FOR(block, row, arg.plan.rows)
        weft_strided_copy_row(arg.target, arg.source, arg.plan, row);
}
