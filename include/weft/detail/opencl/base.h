/* Types and qualifiers, for OpenCL C. */
#ifndef WEFT_DETAIL_OPENCL_BASE_H
#define WEFT_DETAIL_OPENCL_BASE_H

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define WEFT_FUNCTION static inline __attribute__((always_inline, unused))
#define WEFT_GLOBAL __global
#define WEFT_SHARED __local
#define WEFT_CONSTANT static __constant
#define WEFT_TUNE(cpu, gpu) (gpu)

#endif
