#include "sums.h"

#include <weft/kernel.h>

WEFT_KERNEL(sum_rows, block, arg) {
    WEFT_FOR(block, row, weft_rows(arg.rows)) {
        float total = weft_scalar(arg.rows, offset);
        for (weft_index i = 0; i < weft_count(arg.rows, terms, row); i++)
            total += weft_value(arg.rows, terms, row, i) *
                     (float)weft_value(arg.rows, a_column_with_a_name_of_more_than_32_letters, row, i);
        weft_at(arg.rows, total, row) = total;
    }
}
