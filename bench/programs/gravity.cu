/* N bodies: each thread keeps one, and all pass by it in tiles. */
#include "twin.cuh"

#ifndef PROGRAM_MAY_ROUND_FREELY
#define rsqrtf(x) (1 / sqrtf(x))
#endif

enum { TILE = 128 };

static __global__ void __launch_bounds__(TILE)
    attract(const body *__restrict__ bodies, float *__restrict__ pulls, int count) {
    __shared__ body tile[TILE];
    const int index = blockIdx.x * TILE + threadIdx.x;
    const body own = bodies[index];
    float3 pull = {0, 0, 0};
    for (int first = 0; first < count; first += TILE) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 16
        for (int k = 0; k < TILE; k++) {
            const body other = tile[k];
            const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const float nearness = rsqrtf(fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, SOFTENING))));
            const float strength = other.mass * nearness * nearness * nearness;
            pull.x = fmaf(dx, strength, pull.x), pull.y = fmaf(dy, strength, pull.y),
            pull.z = fmaf(dz, strength, pull.z);
        }
        __syncthreads();
    }
    pulls[index] = pull.x, pulls[count + index] = pull.y, pulls[2 * count + index] = pull.z;
}

PROGRAM(gravity) {
    const gravity_problem &given = *static_cast<const gravity_problem *>(problem);
    const device_array<body> bodies(given.count, given.bodies);
    const device_array<float> pulls(3 * given.count);
    TIMED(bench_cuda_wait)
        attract<<<given.count / TILE, TILE, 0, bench_cuda_stream()>>>(bodies, pulls, given.count);
    pulls.copy_to(result);
}
