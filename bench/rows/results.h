/* Checking what the rows group computed. */
#ifndef WEFT_BENCH_ROWS_RESULTS_H
#define WEFT_BENCH_ROWS_RESULTS_H

#include "baselines.h"

/* Whether one row of a copy on the host is right. `index_words` is how far apart an arg-max's indices lie. */
typedef bool row_check(const rows_data *host, size_t row, size_t index_words);

row_check is_row_sum_right, is_row_arg_max_right, is_row_scan_right, is_row_sort_right,
    is_row_pair_sort_right;

#endif
