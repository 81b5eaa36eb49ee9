/*
 * Types and qualifiers, for OpenCL C. The text is preprocessed twice: by `weft cc`, which resolves includes,
 * and by the device's compiler.
 */
#ifndef WEFT_DETAIL_OPENCL_BASE_H
#define WEFT_DETAIL_OPENCL_BASE_H

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#ifndef WEFT_FAST_MATH
#pragma OPENCL FP_CONTRACT OFF
#endif

#include "device.h"
#include "standard/stddef.h"
#include "standard/stdint.h"

#define WEFT_FUNCTION static inline __attribute__((always_inline, unused))
#define WEFT_DETAIL_OVERLOAD WEFT_FUNCTION __attribute__((overloadable))
#define WEFT_GLOBAL __global
#define WEFT_SHARED __local
#define WEFT_CONSTANT static __constant
#define WEFT_TUNE(cpu, gpu) (gpu)

#endif
