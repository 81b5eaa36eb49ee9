// The kernels that one would write for each layout in CUDA, with a thread for each row, and a plain copy.
#include "by_hand.h"

#include "bench_cuda.h"

namespace {

constexpr unsigned threads = 256;

template <int columns> __global__ void sum_arrays(hand_table table) {
    size_t row = size_t{blockIdx.x} * threads + threadIdx.x;
    if (row >= table.rows)
        return;
    float sum = table.columns[0][row];
    for (int column = 1; column < columns - 1; column++)
        sum += table.columns[column][row];
    table.columns[columns - 1][row] = table.scale * sum;
}

template <int columns, int width> __global__ void sum_tiles(float *first, size_t rows, float scale) {
    size_t row = size_t{blockIdx.x} * threads + threadIdx.x;
    if (row >= rows)
        return;
    auto &tile = reinterpret_cast<float(*)[columns][width]>(first)[row / width];
    float sum = tile[0][row % width];
    for (int column = 1; column < columns - 1; column++)
        sum += tile[column][row % width];
    tile[columns - 1][row % width] = scale * sum;
}

template <int columns> void launch(const hand_table &table) {
    unsigned blocks = (table.rows + threads - 1) / threads;
    if (table.tile_rows == 0)
        sum_arrays<columns><<<blocks, threads, 0, bench_cuda_stream()>>>(table);
    else if (table.tile_rows == 1)
        sum_tiles<columns, 1>
            <<<blocks, threads, 0, bench_cuda_stream()>>>(table.columns[0], table.rows, table.scale);
    else
        sum_tiles<columns, HAND_TILE_ROWS>
            <<<blocks, threads, 0, bench_cuda_stream()>>>(table.columns[0], table.rows, table.scale);
}

} // namespace

void hand_sum_on_cuda(const hand_table *table) {
    table->column_count == 3 ? launch<3>(*table) : launch<12>(*table);
    bench_cuda_wait();
}

void hand_copy_on_cuda(void *target, const void *source, size_t bytes) {
    BENCH_CUDA_OK(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, bench_cuda_stream()));
    bench_cuda_wait();
}
