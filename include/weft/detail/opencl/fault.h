/* What detail/fault.h needs, in OpenCL C. */
#ifndef WEFT_DETAIL_OPENCL_FAULT_H
#define WEFT_DETAIL_OPENCL_FAULT_H

#define WEFT_DETAIL_LITERAL __constant
#define WEFT_DETAIL_PRINTF printf
#define WEFT_DETAIL_COLD static __attribute__((unused))
#define WEFT_DETAIL_FAULT_OF(block) ((block).fault)

#endif
