/* The work of the algorithms group, and its baselines. Each takes an algorithm_data, and waits. */
#ifndef WEFT_BENCH_ALGORITHMS_BASELINES_H
#define WEFT_BENCH_ALGORITHMS_BASELINES_H

#include "bench.h"

/* Half of all words are below this. */
#define SELECT_LIMIT 0x80000000U

/* All in the device's memory. */
typedef struct algorithm_data {
    size_t count;
    uint32_t *source, *target;               /* floats, for the sum */
    uint32_t *source_values, *target_values; /* NULL unless pairs are sorted */
    void *result;
    void *scratch; /* a baseline's, which it allocates in its first call */
    size_t scratch_bytes;
    int threads;
} algorithm_data;

#ifdef __cplusplus
extern "C" {
#endif

bench_function cub_sum, cub_scan, cub_select, cub_sort;
bench_function openmp_sum, openmp_scan, openmp_select, openmp_sort;

#ifdef __cplusplus
}
#endif

#endif
