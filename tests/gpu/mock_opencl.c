/* A stand-in for libOpenCL.so.1, whose one platform has devices that each lack something. */
#include "backends/opencl/driver.h"

#include <stdlib.h>
#include <string.h>

#define MOCK(function, ...)                                                                        \
    __attribute__((visibility("default"))) cl_int mock_##function(__VA_ARGS__) __asm__(#function); \
    cl_int mock_##function(__VA_ARGS__)

typedef struct mock_device {
    const char *name, *version;
    cl_device_info missing;
} mock_device;

static const mock_device devices[] = {
    {"old", "OpenCL 1.2", 0},
    {"unshared", "OpenCL 3.0", CL_DEVICE_SVM_CAPABILITIES},
    {"single", "OpenCL 3.0", CL_DEVICE_DOUBLE_FP_CONFIG},
    {"complete", "OpenCL 3.0", 0},
};

MOCK(clGetPlatformIDs, cl_uint room, const void **platforms, cl_uint *count) {
    /* As Khronos' loader does. */
    char *separator = strchr(getenv("OCL_ICD_FILENAMES"), ':');
    if (separator)
        *separator = 0;
    platforms[0] = devices;
    *count = 1;
    return room >= *count ? CL_SUCCESS : CL_INVALID_VALUE;
}

MOCK(clGetDeviceIDs, const mock_device *platform, cl_device_type type, cl_uint room, const void **found,
     cl_uint *count) {
    *count = sizeof devices / sizeof *devices;
    for (cl_uint i = 0; i < *count && i < room; i++)
        found[i] = &platform[i];
    return type == CL_DEVICE_TYPE_ALL ? CL_SUCCESS : CL_INVALID_VALUE;
}

static const char *text_of(const mock_device *device, cl_device_info property) {
    if (property == CL_DEVICE_NAME || property == CL_DEVICE_VENDOR)
        return device->name;
    if (property == CL_DEVICE_VERSION || property == CL_DRIVER_VERSION)
        return device->version;
    return property == CL_DEVICE_EXTENSIONS ? "cl_khr_int64_extended_atomics" : NULL;
}

MOCK(clGetDeviceInfo, const mock_device *device, cl_device_info property, size_t room, void *value,
     size_t *bytes) {
    const char *text = text_of(device, property);
    const cl_ulong number = property == device->missing          ? 0
                            : property == CL_DEVICE_ADDRESS_BITS ? 64
                                                                 : UINT32_MAX;
    const size_t length = text ? strlen(text) + 1 : sizeof number;
    if (length > room)
        return CL_INVALID_VALUE;
    memcpy(value, text ? (const void *)text : &number, length);
    if (bytes)
        *bytes = length;
    return CL_SUCCESS;
}
