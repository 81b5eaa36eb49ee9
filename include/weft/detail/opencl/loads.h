/* Loads on OpenCL, which has no read-only load. */
#ifndef WEFT_DETAIL_OPENCL_LOADS_H
#define WEFT_DETAIL_OPENCL_LOADS_H

#define WEFT_DETAIL_READ_ONLY(pointer) ((void)0, *(pointer))
#define WEFT_DETAIL_PREFETCH(pointer) ((void)(pointer))

/* The local side need not be aligned. */
typedef struct __attribute__((packed, may_alias)) weft_detail_16_bytes {
    uint4 bits;
} weft_detail_16_bytes;

#define WEFT_DETAIL_DEFINE_MOVES(space)                                               \
    WEFT_DETAIL_OVERLOAD uint4 weft_detail_load_16(const space void *pointer) {       \
        return *(const space uint4 *)pointer;                                         \
    }                                                                                 \
    WEFT_DETAIL_OVERLOAD void weft_detail_store_16(space void *pointer, uint4 bits) { \
        *(space uint4 *)pointer = bits;                                               \
    }

WEFT_DETAIL_DEFINE_MOVES(__global)
WEFT_DETAIL_DEFINE_MOVES(__local)

#define WEFT_DETAIL_LOAD_16(array, pointer) \
    ((weft_detail_16_bytes *)(array))->bits = weft_detail_load_16(pointer)
#define WEFT_DETAIL_STORE_16(pointer, array) \
    weft_detail_store_16(pointer, ((const weft_detail_16_bytes *)(array))->bits)

#endif
