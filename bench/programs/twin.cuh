/* What any CUDA program has at hand. The twins' lengths leave it out. */
#ifndef WEFT_BENCH_PROGRAMS_TWIN_CUH
#define WEFT_BENCH_PROGRAMS_TWIN_CUH

#include "bench_cuda.h"
#include "programs.h"

/* Device memory, which starts as a copy of `source` or as zeros. */
template <typename Element> class device_array {
  public:
    explicit device_array(size_t count, const Element *source = nullptr) : bytes(count * sizeof(Element)) {
        const cudaStream_t stream = bench_cuda_stream();
        BENCH_CUDA_OK(cudaMalloc(&data, bytes));
        BENCH_CUDA_OK(source ? cudaMemcpyAsync(data, source, bytes, cudaMemcpyHostToDevice, stream)
                             : cudaMemsetAsync(data, 0, bytes, stream));
    }
    device_array(const device_array &) = delete;
    ~device_array() {
        cudaFree(data);
    }
    operator Element *() const {
        return data;
    }
    void copy_to(void *target) const {
        BENCH_CUDA_OK(cudaMemcpyAsync(target, data, bytes, cudaMemcpyDeviceToHost, bench_cuda_stream()));
        bench_cuda_wait();
    }

  private:
    Element *data;
    size_t bytes;
};

#define BASELINE_FUNCTION static __device__ __forceinline__
#define UNROLL _Pragma("unroll")

#endif
