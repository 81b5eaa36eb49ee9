/* The stream group's kernels in plain CUDA. */
#include "bench_cuda.h"

#include "baselines.h"

namespace {

constexpr int threads = 256, tile_height = 16, dot_rows = 4, histogram_rows = 8;

enum class operation { copy, mul, add, triad };

template <operation kind>
__global__ void elementwise(double *__restrict__ target, const double *__restrict__ left,
                            const double *__restrict__ right) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    if constexpr (kind == operation::copy)
        target[i] = left[i];
    else if constexpr (kind == operation::mul)
        target[i] = STREAM_SCALAR * left[i];
    else if constexpr (kind == operation::add)
        target[i] = left[i] + right[i];
    else
        target[i] = left[i] + STREAM_SCALAR * right[i];
}

template <operation kind> void run_elementwise(void *context) {
    const stream_data &data = *static_cast<stream_data *>(context);
    elementwise<kind>
        <<<data.count / threads, threads, 0, bench_cuda_stream()>>>(data.target, data.left, data.right);
    bench_cuda_wait();
}

__global__ void dot(double *sums, const double *__restrict__ left, const double *__restrict__ right,
                    unsigned count) {
    __shared__ double of_threads[threads];
    double sum = 0;
    for (unsigned i = blockIdx.x * threads * dot_rows + threadIdx.x; i < count;
         i += gridDim.x * threads * dot_rows) {
        for (int row = 0; row < dot_rows; row++)
            sum += left[i + row * threads] * right[i + row * threads];
    }
    of_threads[threadIdx.x] = sum;
    for (unsigned width = threads / 2; width > 0; width /= 2) {
        __syncthreads();
        if (threadIdx.x < width)
            of_threads[threadIdx.x] += of_threads[threadIdx.x + width];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = of_threads[0];
}

__global__ void stencil(float *__restrict__ target, const float *__restrict__ source, unsigned side) {
    __shared__ float cells[tile_height + 2][threads + 2];
    const unsigned x = threadIdx.x, pitch = side + 2;
    source += blockIdx.y * tile_height * pitch + blockIdx.x * threads;
    target += blockIdx.y * tile_height * side + blockIdx.x * threads;
    for (int y = 0; y < tile_height + 2; y++)
        cells[y][x] = source[y * pitch + x];
    if (x < 2 * (tile_height + 2))
        cells[x / 2][threads + x % 2] = source[x / 2 * pitch + threads + x % 2];
    __syncthreads();
    for (int y = 0; y < tile_height; y++)
        target[y * side + x] = STENCIL_WEIGHT * (cells[y + 1][x] + cells[y + 1][x + 1] + cells[y + 1][x + 2] +
                                                 cells[y][x + 1] + cells[y + 2][x + 1]);
}

__global__ void histogram(uint32_t *counts, const uint32_t *__restrict__ words, unsigned count) {
    static_assert(threads == HISTOGRAM_BINS, "a thread for each bin");
    __shared__ uint32_t of_block[HISTOGRAM_BINS];
    of_block[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * threads * histogram_rows + threadIdx.x; i < count;
         i += gridDim.x * threads * histogram_rows) {
        uint32_t loaded[histogram_rows];
        for (int row = 0; row < histogram_rows; row++)
            loaded[row] = words[i + row * threads];
        for (int row = 0; row < histogram_rows; row++)
            atomicAdd(&of_block[loaded[row] >> HISTOGRAM_SHIFT], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], of_block[threadIdx.x]);
}

} // namespace

void copy_in_cuda(void *context) {
    run_elementwise<operation::copy>(context);
}

void mul_in_cuda(void *context) {
    run_elementwise<operation::mul>(context);
}

void add_in_cuda(void *context) {
    run_elementwise<operation::add>(context);
}

void triad_in_cuda(void *context) {
    run_elementwise<operation::triad>(context);
}

void dot_in_cuda(void *context) {
    stream_data &data = *static_cast<stream_data *>(context);
    dot<<<data.blocks, threads, 0, bench_cuda_stream()>>>(data.partial_sums, data.left, data.right,
                                                          data.count);
    bench_cuda_wait();
    add_partial_sums(&data);
}

void stencil_in_cuda(void *context) {
    const stream_data &data = *static_cast<stream_data *>(context);
    stencil<<<dim3(data.side / threads, data.side / tile_height), threads, 0, bench_cuda_stream()>>>(
        reinterpret_cast<float *>(data.target), reinterpret_cast<float *>(data.left), data.side);
    bench_cuda_wait();
}

void histogram_in_cuda(void *context) {
    const stream_data &data = *static_cast<stream_data *>(context);
    BENCH_CUDA_OK(cudaMemsetAsync(data.target, 0, HISTOGRAM_BINS * sizeof(uint32_t), bench_cuda_stream()));
    histogram<<<data.blocks, threads, 0, bench_cuda_stream()>>>(
        reinterpret_cast<uint32_t *>(data.target), reinterpret_cast<uint32_t *>(data.left), 2 * data.count);
    bench_cuda_wait();
}
