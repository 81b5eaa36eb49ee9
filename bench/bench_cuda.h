/* What the CUDA C++ baselines share. */
#ifndef WEFT_BENCH_BENCH_CUDA_H
#define WEFT_BENCH_BENCH_CUDA_H

#include "bench.h"

#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <weft/device.h>

inline void bench_cuda_check(cudaError_t error, const char *call) {
    if (error != cudaSuccess)
        bench_fail("%s: %s", call, cudaGetErrorString(error));
}

/* Ends the program unless a call of the CUDA runtime succeeds. */
#define BENCH_CUDA_OK(call) bench_cuda_check(call, #call)

/* A stream for baselines, on the device being measured. They can use bench_allocate's memory. */
inline cudaStream_t bench_cuda_stream() {
    static cudaStream_t stream;
    if (!stream) {
        const char *number = std::strchr(weft_device_name(bench_device), ':');
        BENCH_CUDA_OK(cudaSetDevice(number ? std::atoi(number + 1) : 0));
        BENCH_CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
    return stream;
}

inline void bench_cuda_wait() {
    BENCH_CUDA_OK(cudaStreamSynchronize(bench_cuda_stream()));
    BENCH_CUDA_OK(cudaGetLastError());
}

#endif
