/* A stand-in for libcuda.so.1 that runs no kernels, counts its objects, and fails when told to. */
#ifndef WEFT_TESTS_GPU_MOCK_CUDA_H
#define WEFT_TESTS_GPU_MOCK_CUDA_H

#include <stdbool.h>

#define MOCK_API __attribute__((visibility("default")))

typedef struct mock_cuda_state {
    long calls_until_failure; /* 0 for none; calls that only give something back do not count */
    bool has_faulted;         /* as after a kernel's fault, everything fails and no stream moves */
    long live_objects;
    long calls_in_wrong_context;
    int context_depth;
    int compute_capability, driver_version; /* as 86 and 12040; 0 for an H100 with cuda.h's version */
} mock_cuda_state;

MOCK_API extern mock_cuda_state mock_cuda;

#endif
