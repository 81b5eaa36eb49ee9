#ifndef WEFT_TESTS_GPU_CUB_SUM_H
#define WEFT_TESTS_GPU_CUB_SUM_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    cub_sum(cudaStream_t stream, uint32_t *sum, const uint32_t *values, int count);

#endif
