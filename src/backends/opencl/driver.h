/* OpenCL's loader, itself loaded at run time, and the devices that it finds. */
#ifndef WEFT_BACKENDS_OPENCL_DRIVER_H
#define WEFT_BACKENDS_OPENCL_DRIVER_H

#include "core/backend.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* clang-format off */
#define WEFT_OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext) \
    X(clCreateCommandQueueWithProperties) X(clReleaseCommandQueue) X(clFlush) X(clFinish) X(clSVMAlloc) \
    X(clSVMFree) X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) \
    X(clSetKernelExecInfo) X(clEnqueueNDRangeKernel) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clCreateUserEvent) \
    X(clSetUserEventStatus) X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clRetainEvent) X(clReleaseEvent) X(clGetKernelWorkGroupInfo)
/* clang-format on */

#define WEFT_OPENCL_SLOT(function) __typeof__(function) *(function);

typedef struct weft_opencl_driver {
    WEFT_OPENCL_FUNCTIONS(WEFT_OPENCL_SLOT)
} weft_opencl_driver;

/* Valid once weft_opencl_load has succeeded. */
extern weft_opencl_driver weft_opencl __attribute__((visibility("hidden")));

weft_status weft_opencl_load(void);

/* Turns the driver's failure at `action`, such as "launching a kernel", into a status and a message. */
weft_status weft_opencl_check(const weft_device *device, cl_int result, const char *action);

/* The same for the outcome of queued work, whose failure stays on the device. */
weft_status weft_opencl_check_work(weft_device *device, cl_int result);

typedef struct weft_opencl_hardware {
    cl_device_id handle;
    const char *lack;    /* what Weft needs and it has not; NULL if it can be used */
    const char *options; /* for its compiler */
    uint64_t identity;   /* a hash of its name and its driver's version */
    bool is_gpu, is_nvidia;
    bool has_one_item;    /* a block is one work-item, whose lanes are a loop */
    bool needs_rehearsal; /* see kernel.c */
} weft_opencl_hardware;

/* Usable ones come first, and GPUs first among those. */
weft_status weft_opencl_count_devices(uint32_t *count);
weft_status weft_opencl_describe(uint32_t index, weft_device_info *info);
const weft_opencl_hardware *weft_opencl_hardware_at(uint32_t index);

/* A property that is an integer; 0 if the device does not know it. */
uint64_t weft_opencl_number(cl_device_id handle, cl_device_info property);

#endif
