/* OpenCL's loader, which is itself loaded at run time. */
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
    X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram) \
    X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) \
    X(clSetKernelExecInfo) X(clEnqueueNDRangeKernel) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clCreateUserEvent) \
    X(clSetUserEventStatus) X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clRetainEvent) X(clReleaseEvent) X(clGetKernelWorkGroupInfo) X(clGetKernelInfo) \
    X(clGetExtensionFunctionAddressForPlatform)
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

#endif
