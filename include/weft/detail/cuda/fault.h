/* What detail/fault.h needs, on CUDA. */
#ifndef WEFT_DETAIL_CUDA_FAULT_H
#define WEFT_DETAIL_CUDA_FAULT_H

#ifndef __CUDACC_RTC__ /* NVRTC has printf built in, and no standard headers. */
#include <stdio.h>
#endif

#define WEFT_DETAIL_LITERAL const
#define WEFT_DETAIL_PRINTF printf
#define WEFT_DETAIL_COLD static __device__ __noinline__ __attribute__((unused))
#define WEFT_DETAIL_FAULT_OF(block) ((block).fault)

#endif
