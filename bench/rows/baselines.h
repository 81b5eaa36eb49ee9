/* The work of the rows group, and its baselines. Each takes a rows_data, and waits. */
#ifndef WEFT_BENCH_ROWS_BASELINES_H
#define WEFT_BENCH_ROWS_BASELINES_H

#include "bench.h"

/* CUB's arg-max gives each row's index together with its value. */
enum { MOST_RESULT_BYTES = 8 };

/* All in the device's memory. The floats lie from 0 up to 1, so their bits also sort as unsigned words. */
typedef struct rows_data {
    size_t rows, count;
    uint32_t *offsets;
    uint32_t *owners; /* the row of each element, which CUB's scan by key needs */
    float *source, *target;
    uint32_t *source_values, *target_values;
    void *results; /* MOST_RESULT_BYTES for each row */
    void *scratch; /* a baseline's, which it allocates in its first call */
    size_t scratch_bytes;
    bool prefers_radix; /* which of CUB's two segmented sorts was the faster in that call */
    int threads;
} rows_data;

#ifdef __cplusplus
extern "C" {
#endif

bench_function cub_sum_rows, cub_arg_max_rows, cub_scan_rows, cub_sort_rows, cub_sort_pairs_rows;
bench_function openmp_sum_rows, openmp_arg_max_rows, openmp_scan_rows, openmp_sort_rows,
    openmp_sort_pairs_rows;

#ifdef __cplusplus
}
#endif

#endif
