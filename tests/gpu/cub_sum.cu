#include "cub_sum.h"

#include <cub/device/device_reduce.cuh>

cudaError_t cub_sum(cudaStream_t stream, uint32_t *sum, const uint32_t *values, int count) {
    void *scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Sum(scratch, bytes, values, sum, count, stream);
    cudaError_t error = cudaMallocAsync(&scratch, bytes, stream);
    if (error == cudaSuccess)
        error = cub::DeviceReduce::Sum(scratch, bytes, values, sum, count, stream);
    return error == cudaSuccess ? cudaFreeAsync(scratch, stream) : error;
}
