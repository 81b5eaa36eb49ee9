/* Monte Carlo, as one of CUB's reductions. */
#include "twin.cuh"

#include "histories_arithmetic.h"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace {

struct adding {
    __device__ tally operator()(const tally &left, const tally &right) const {
        return add(left, right);
    }
};

template <bool looks_up> struct simulating {
    const nuclear_data *data;
    __device__ tally operator()(uint32_t history) const {
        return looks_up ? look_up(data, history) : powers_of(history);
    }
};

template <typename Term> void sum_histories(Term term, int32_t count, void *result) {
    const device_array<tally> total(1);
    size_t bytes = 0;
    const auto reduce = [&](void *scratch) {
        BENCH_CUDA_OK(cub::DeviceReduce::TransformReduce(
            scratch, bytes, thrust::counting_iterator<uint32_t>(0), static_cast<tally *>(total), count,
            adding{}, term, tally{}, bench_cuda_stream()));
    };
    reduce(nullptr);
    const device_array<char> scratch(bytes);
    TIMED(bench_cuda_wait)
        reduce(scratch);
    total.copy_to(result);
}

} // namespace

PROGRAM(histories) {
    const histories_problem &given = *static_cast<const histories_problem *>(problem);
    if (given.data)
        sum_histories(simulating<true>{device_array<nuclear_data>(1, given.data)}, given.histories, result);
    else
        sum_histories(simulating<false>{}, given.histories, result);
}
