/* The algorithms as CUB does them, with its scratch allocated once and outside the timing. */
#include "baselines.h"
#include "bench_cuda.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace {

struct is_below_limit {
    __device__ bool operator()(uint32_t word) const {
        return word < SELECT_LIMIT;
    }
};

template <typename Call> void run(void *context, Call call) {
    algorithm_data &data = *static_cast<algorithm_data *>(context);
    if (!data.scratch) {
        BENCH_CUDA_OK(call(data, static_cast<int>(data.count), bench_cuda_stream()));
        data.scratch = bench_allocate(data.scratch_bytes);
    }
    BENCH_CUDA_OK(call(data, static_cast<int>(data.count), bench_cuda_stream()));
    bench_cuda_wait();
}

} // namespace

void cub_sum(void *context) {
    run(context, [](algorithm_data &data, int count, cudaStream_t stream) {
        return cub::DeviceReduce::Sum(data.scratch, data.scratch_bytes,
                                      reinterpret_cast<float *>(data.source),
                                      static_cast<float *>(data.result), count, stream);
    });
}

void cub_scan(void *context) {
    run(context, [](algorithm_data &data, int count, cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveSum(data.scratch, data.scratch_bytes, data.source, data.target,
                                             count, stream);
    });
}

void cub_select(void *context) {
    run(context, [](algorithm_data &data, int count, cudaStream_t stream) {
        return cub::DeviceSelect::If(data.scratch, data.scratch_bytes, data.source, data.target,
                                     static_cast<uint64_t *>(data.result), count, is_below_limit(), stream);
    });
}

void cub_sort(void *context) {
    run(context, [](algorithm_data &data, int count, cudaStream_t stream) {
        if (!data.source_values)
            return cub::DeviceRadixSort::SortKeys(data.scratch, data.scratch_bytes, data.source, data.target,
                                                  count, 0, 32, stream);
        return cub::DeviceRadixSort::SortPairs(data.scratch, data.scratch_bytes, data.source, data.target,
                                               data.source_values, data.target_values, count, 0, 32, stream);
    });
}
