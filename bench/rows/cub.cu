/* CUB's segmented algorithms, with their scratch allocated once and outside the timing. */
#include "baselines.h"
#include "bench_cuda.h"

#include <algorithm>
#include <chrono>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace {

/* `call` takes the scratch and its size. With no scratch, it only sets the size. */
template <typename Call> size_t scratch_bytes_of(Call call) {
    size_t bytes = 0;
    BENCH_CUDA_OK(call(nullptr, bytes));
    return bytes;
}

template <typename Call> void run(rows_data &data, Call call) {
    if (!data.scratch)
        data.scratch = bench_allocate(data.scratch_bytes = scratch_bytes_of(call));
    BENCH_CUDA_OK(call(data.scratch, data.scratch_bytes));
    bench_cuda_wait();
}

template <typename Call> std::chrono::steady_clock::duration time_when_warm(rows_data &data, Call call) {
    run(data, call);
    const auto start = std::chrono::steady_clock::now();
    run(data, call);
    return std::chrono::steady_clock::now() - start;
}

/* Which of CUB's two sorts is the faster depends on the rows, so the first call tries both. */
template <typename Mixed, typename Radix> void run_faster(rows_data &data, Mixed mixed, Radix radix) {
    if (!data.scratch) {
        data.scratch =
            bench_allocate(data.scratch_bytes = std::max(scratch_bytes_of(mixed), scratch_bytes_of(radix)));
        data.prefers_radix = time_when_warm(data, radix) < time_when_warm(data, mixed);
    }
    data.prefers_radix ? run(data, radix) : run(data, mixed);
}

/* What CUB's calls end with. Signed offsets and counts give it the narrowest arithmetic. */
#define SEGMENTS(data)                                                      \
    static_cast<int>((data).rows), reinterpret_cast<int *>((data).offsets), \
        reinterpret_cast<int *>((data).offsets) + 1

} // namespace

void cub_sum_rows(void *context) {
    rows_data &data = *static_cast<rows_data *>(context);
    run(data, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, data.source,
                                               static_cast<float *>(data.results), SEGMENTS(data),
                                               bench_cuda_stream());
    });
}

void cub_arg_max_rows(void *context) {
    rows_data &data = *static_cast<rows_data *>(context);
    run(data, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, data.source,
                                                  static_cast<cub::KeyValuePair<int, float> *>(data.results),
                                                  SEGMENTS(data), bench_cuda_stream());
    });
}

void cub_scan_rows(void *context) {
    rows_data &data = *static_cast<rows_data *>(context);
    run(data, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, data.owners, data.source, data.target,
                                                  static_cast<int>(data.count), {}, bench_cuda_stream());
    });
}

void cub_sort_rows(void *context) {
    rows_data &data = *static_cast<rows_data *>(context);
    const int count = static_cast<int>(data.count);
    run_faster(
        data,
        [&](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, data.source, data.target, count,
                                                      SEGMENTS(data), bench_cuda_stream());
        },
        [&](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, data.source, data.target, count,
                                                           SEGMENTS(data), 0, 32, bench_cuda_stream());
        });
}

void cub_sort_pairs_rows(void *context) {
    rows_data &data = *static_cast<rows_data *>(context);
    const int count = static_cast<int>(data.count);
    run_faster(
        data,
        [&](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, data.source, data.target,
                                                             data.source_values, data.target_values, count,
                                                             SEGMENTS(data), bench_cuda_stream());
        },
        [&](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedRadixSort::SortPairs(scratch, bytes, data.source, data.target,
                                                            data.source_values, data.target_values, count,
                                                            SEGMENTS(data), 0, 32, bench_cuda_stream());
        });
}
