/* The work of the stream group, and its baselines. Each takes a stream_data, and waits. */
#ifndef WEFT_BENCH_STREAM_BASELINES_H
#define WEFT_BENCH_STREAM_BASELINES_H

#include "bench.h"
#include "stream.h"

/* The stencil and the histogram read their own types from `left` and write them to `target`. */
typedef struct stream_data {
    size_t count;
    uint32_t side;
    double *target, *left, *right;
    double *partial_sums; /* pinned, with room for `blocks` */
    double product;
    int blocks; /* enough to fill the device; on a CPU, its threads */
} stream_data;

static inline void add_partial_sums(stream_data *data) {
    data->product = 0;
    for (int block = 0; block < data->blocks; block++)
        data->product += data->partial_sums[block];
}

#ifdef __cplusplus
extern "C" {
#endif

bench_function copy_in_cuda, mul_in_cuda, add_in_cuda, triad_in_cuda, dot_in_cuda, stencil_in_cuda,
    histogram_in_cuda;
bench_function copy_in_openmp, mul_in_openmp, add_in_openmp, triad_in_openmp, dot_in_openmp,
    stencil_in_openmp, histogram_in_openmp;

#ifdef __cplusplus
}
#endif

#endif
