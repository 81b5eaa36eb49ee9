#include "sums.h"

#include <weft/kernel.h>

#define PLUS_COLUMN(view, name) +weft_at(view, name, i)
#define DEFINE_SUM(name, INPUTS)                                                       \
    WEFT_KERNEL(name, block, arg) {                                                    \
        WEFT_FOR(block, i, weft_rows(arg.table))                                       \
            weft_at(arg.table, sum, i) = arg.scale * (INPUTS(PLUS_COLUMN, arg.table)); \
    }

DEFINE_SUM(sum_soa_3, INPUTS_3)
DEFINE_SUM(sum_aos_3, INPUTS_3)
DEFINE_SUM(sum_tiled_3, INPUTS_3)
DEFINE_SUM(sum_soa_12, INPUTS_12)
DEFINE_SUM(sum_aos_12, INPUTS_12)
DEFINE_SUM(sum_tiled_12, INPUTS_12)
