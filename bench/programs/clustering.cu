/* Clustering, with the points sorted into tiles by counting. */
#include "twin.cuh"

#include "clustering_arithmetic.h"

#include <cub/device/device_scan.cuh>

BASELINE_FUNCTION void count_member(tiling on, int32_t i) {
    atomicAdd(&on.ends[TILE_OF(i)], 1);
}

BASELINE_FUNCTION void push_member(tiling on, int32_t i) {
    on.members[atomicAdd(&on.ends[TILE_OF(i)], 1)] = i;
}

#ifndef PROGRAM_MAY_ROUND_FREELY
/* Members arrive in any order, and a sum of floats depends on it. */
BASELINE_FUNCTION void sort_members(tiling on, int32_t tile) {
    for (int first = tile ? on.ends[tile - 1] : 0, next = first + 1, end = on.ends[tile]; next < end;
         next++) {
        int32_t member = on.members[next], at = next;
        for (; at > first && on.members[at - 1] > member; at--)
            on.members[at] = on.members[at - 1];
        on.members[at] = member;
    }
}
#endif

template <void stage(tiling, int32_t)> static __global__ void for_each(tiling on, int32_t count) {
    const int32_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < count)
        stage(on, i);
}

#define LAUNCH(stage, count) \
    for_each<stage><<<((count) + 255) / 256, 256, 0, bench_cuda_stream()>>>(on, count)

PROGRAM(clustering) {
    const clustering_problem &given = *static_cast<const clustering_problem *>(problem);
    const int32_t points = given.points, tiles = given.side * given.side;
    const device_array<float> x(points, given.x), y(points, given.y), weight(points, given.weight),
        density(points);
    const device_array<int32_t> ends(tiles), members(points), leader(points), seed(points);
    const tiling on = {x, y, weight, density, ends, members, leader, seed, points, given.side};
    size_t scratch_bytes = 0;
    BENCH_CUDA_OK(cub::DeviceScan::ExclusiveSum(nullptr, scratch_bytes, on.ends, on.ends, tiles));
    const device_array<char> scratch(scratch_bytes);
    TIMED(bench_cuda_wait) {
        BENCH_CUDA_OK(cudaMemsetAsync(ends, 0, tiles * sizeof(int32_t), bench_cuda_stream()));
        LAUNCH(count_member, points);
        BENCH_CUDA_OK(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, on.ends, on.ends, tiles,
                                                    bench_cuda_stream()));
        LAUNCH(push_member, points);
#ifndef PROGRAM_MAY_ROUND_FREELY
        LAUNCH(sort_members, tiles);
#endif
        LAUNCH(sum_density, points);
        LAUNCH(find_leader, points);
        LAUNCH(follow_leaders, points);
    }
    seed.copy_to(result);
}
