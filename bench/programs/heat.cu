/* The heat equation: a thread marches along z, with the values below and at its point in registers. */
#include "twin.cuh"

enum { WIDTH = 64, HEIGHT = 4, DEPTH = 16 };

static __global__ void __launch_bounds__(WIDTH *HEIGHT)
    diffuse(const double *__restrict__ before, double *__restrict__ after, int3 size) {
    const int x = blockIdx.x * WIDTH + threadIdx.x, y = blockIdx.y * HEIGHT + threadIdx.y;
    const int first = 1 + blockIdx.z * DEPTH, plane = size.x * size.y;
    if (x < 1 || x >= size.x - 1 || y < 1 || y >= size.y - 1)
        return;
    int at = first * plane + y * size.x + x;
    double below = before[at - plane], here = before[at];
    for (int turn = 0; turn < DEPTH && first + turn < size.z - 1; turn++, at += plane) {
        const double above = before[at + plane];
        const double around =
            before[at - 1] + before[at + 1] + before[at - size.x] + before[at + size.x] + below + above;
        after[at] = fma(0.1, around, 0.4 * here);
        below = here, here = above;
    }
}

PROGRAM(heat) {
    const heat_problem &given = *static_cast<const heat_problem *>(problem);
    const int3 size = make_int3(given.shape[2], given.shape[1], given.shape[0]);
    const device_array<double> before(size.x * size.y * size.z, given.before),
        after(size.x * size.y * size.z);
    const dim3 blocks((size.x - 1) / WIDTH + 1, (size.y - 1) / HEIGHT + 1, (size.z - 3) / DEPTH + 1);
    TIMED(bench_cuda_wait)
        diffuse<<<blocks, dim3(WIDTH, HEIGHT), 0, bench_cuda_stream()>>>(before, after, size);
    after.copy_to(result);
}
