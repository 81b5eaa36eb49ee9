/*
 * A stand-in for libOpenCL.so.1, whose devices report what other vendors' drivers do. It refuses what those
 * would refuse, and hands the rest to a real OpenCL device on the CPU, so that kernels run.
 *
 * $MOCK_OPENCL_DEVICE names the one device to list, if it can run; without it, all are listed.
 */
#ifndef WEFT_TESTS_GPU_OPENCL_MOCK_H
#define WEFT_TESTS_GPU_OPENCL_MOCK_H

#include "backends/opencl/driver.h"

typedef struct mock_device {
    const char *name, *version, *extensions;
    cl_device_type type;
    cl_uint vendor;
    cl_ulong virtual_memory, atomics, floats, doubles;
    cl_ulong unified_host, unified_device, unified_shared;
    cl_ulong work_items, work_items_if_required, sub_groups, argument_bytes;

    /* What no query shows. */
    bool maps_copies; /* a mapped buffer is a copy of the device's */
    bool has_rough_roots, has_rough_quotients;
} mock_device;

/* It ends with one that has no name. */
extern const mock_device mock_devices[];

/* A function of the real loader; NULL if there is none. */
void *mock_find_real(const char *name);

/* Whether there is a real device to run kernels on. Tests find it with dlsym. */
__attribute__((visibility("default"))) bool mock_can_run(void);

#endif
