#include "bench_cuda.h"
#include "pool.h"

// By default CUDA's pool gives its memory back at each wait, which would slow the baseline down.
static cudaStream_t stream_with_lasting_pool() {
    cudaStream_t stream = bench_cuda_stream();
    int device = 0;
    cudaMemPool_t pool = nullptr;
    uint64_t threshold = UINT64_MAX;
    BENCH_CUDA_OK(cudaGetDevice(&device));
    BENCH_CUDA_OK(cudaDeviceGetDefaultMemPool(&pool, device));
    BENCH_CUDA_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    return stream;
}

void stream_ordered_pairs(size_t bytes, size_t count) {
    static cudaStream_t stream = stream_with_lasting_pool();
    for (size_t i = 0; i < count; i++) {
        void *block = nullptr;
        BENCH_CUDA_OK(cudaMallocAsync(&block, bytes, stream));
        BENCH_CUDA_OK(cudaFreeAsync(block, stream));
    }
    bench_cuda_wait();
}
