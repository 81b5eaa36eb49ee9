/* Types and qualifiers, for nvcc and NVRTC. */
#ifndef WEFT_DETAIL_CUDA_BASE_H
#define WEFT_DETAIL_CUDA_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC_RTC__
#include "nvrtc.h"
#endif

/* These enclose code that needs double, which this target always has. */
#define WEFT_DETAIL_IF_DOUBLE
#define WEFT_DETAIL_END_IF

#define WEFT_FUNCTION static __device__ __forceinline__ __attribute__((unused))
#define WEFT_GLOBAL
#define WEFT_SHARED
#define WEFT_CONSTANT static __device__ const
#define WEFT_TUNE(cpu, gpu) (gpu)

#endif
