/* The matrix product: a block makes a tile of it, and each thread keeps 8 by 8 sums in registers. */
#include "twin.cuh"

enum { TILE = 128, SLICE = 16 };
#define COLUMN_OF(x, j) ((j) / 4 * 64 + (x)*4 + (j) % 4)
#define UNROLLED(index, count) UNROLL for (int index = 0; index < (count); index++)

static __global__ void __launch_bounds__(256, 2)
    multiply(const float *__restrict__ left, const float *__restrict__ right, float *__restrict__ out,
             int size) {
    __shared__ __align__(16) float left_slice[SLICE][TILE + 4], right_slice[SLICE][TILE];
    const int lane = threadIdx.x, x = lane % 16, y = lane / 16, top = TILE * blockIdx.y,
              edge = TILE * blockIdx.x;
    float sums[8][8] = {};
    for (int first = 0; first < size; first += SLICE) {
        UNROLLED(half, 2) {
            const int row = lane / 4 + 64 * half, k = lane / 32 + 8 * half;
            const float4 four =
                *reinterpret_cast<const float4 *>(&left[(top + row) * size + first + lane % 4 * 4]);
            left_slice[lane % 4 * 4][row] = four.x, left_slice[lane % 4 * 4 + 1][row] = four.y;
            left_slice[lane % 4 * 4 + 2][row] = four.z, left_slice[lane % 4 * 4 + 3][row] = four.w;
            *reinterpret_cast<float4 *>(&right_slice[k][lane % 32 * 4]) =
                *reinterpret_cast<const float4 *>(&right[(first + k) * size + edge + lane % 32 * 4]);
        }
        __syncthreads();
        UNROLLED(k, SLICE)
            UNROLLED(i, 8)
                UNROLLED(j, 8)
                    sums[i][j] = fmaf(left_slice[k][y * 8 + i], right_slice[k][COLUMN_OF(x, j)], sums[i][j]);
        __syncthreads();
    }
    UNROLLED(i, 8)
        UNROLLED(j, 8)
            out[(top + y * 8 + i) * size + edge + COLUMN_OF(x, j)] = sums[i][j];
}

PROGRAM(product) {
    const product_problem &given = *static_cast<const product_problem *>(problem);
    const int size = given.size;
    const device_array<float> left(size * size, given.left), right(size * size, given.right),
        out(size * size);
    TIMED(bench_cuda_wait)
        multiply<<<dim3(size / TILE, size / TILE), 256, 0, bench_cuda_stream()>>>(left, right, out, size);
    out.copy_to(result);
}
