/* The structs of DLPack 1.0. Its specification fixes the order of their members and the numbers. */
#ifndef PYWEFT_DLPACK_H
#define PYWEFT_DLPACK_H

#include <stdint.h>

enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_HOST = 3, DLPACK_CUDA_MANAGED = 13 };
enum { DLPACK_INT = 0, DLPACK_UINT = 1, DLPACK_FLOAT = 2, DLPACK_BOOL = 6 };
enum { DLPACK_MAJOR = 1, DLPACK_READ_ONLY = 1, DLPACK_IS_COPIED = 2 };

#define DLPACK_CAPSULE "dltensor"
#define DLPACK_VERSIONED_CAPSULE "dltensor_versioned"

typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id, rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* strides count elements, and NULL means C's order */
    uint64_t byte_offset;
} dlpack_tensor;

typedef struct dlpack_unversioned {
    dlpack_tensor tensor;
    void *context;
    void (*deleter)(struct dlpack_unversioned *);
} dlpack_unversioned;

typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dlpack_versioned *);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

#endif
