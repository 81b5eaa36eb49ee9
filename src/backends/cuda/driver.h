/* The CUDA driver, loaded at run time. */
#ifndef WEFT_BACKENDS_CUDA_DRIVER_H
#define WEFT_BACKENDS_CUDA_DRIVER_H

#include "core/backend.h"

#include <cuda.h>

/* cuda.h renames many of these to a versioned symbol, so each name and its type stay in step. */
/* clang-format off */
#define WEFT_CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuGetErrorName) X(cuGetErrorString) X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) \
    X(cuDeviceTotalMem) X(cuDeviceGetAttribute) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) \
    X(cuCtxGetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetStreamPriorityRange) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncGetAttribute) \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) \
    X(cuMemFreeHost) X(cuMemAllocManaged) X(cuMemGetInfo) X(cuPointerGetAttributes) X(cuMemcpyAsync) \
    X(cuMemsetD8Async) X(cuStreamCreateWithPriority) X(cuStreamDestroy) X(cuStreamSynchronize) \
    X(cuStreamQuery) X(cuStreamWaitEvent) X(cuStreamGetCtx) X(cuStreamBatchMemOp) X(cuEventCreate) \
    X(cuEventDestroy) X(cuEventRecord) X(cuEventQuery) X(cuEventSynchronize) X(cuEventElapsedTime) \
    X(cuLaunchKernel) X(cuGraphCreate) X(cuGraphDestroy) X(cuGraphAddKernelNode) X(cuGraphAddMemcpyNode) \
    X(cuGraphAddMemsetNode) X(cuGraphAddHostNode) X(cuGraphAddEmptyNode) X(cuGraphAddEventRecordNode) \
    X(cuGraphAddEventWaitNode) X(cuGraphInstantiateWithFlags) X(cuGraphExecDestroy) X(cuGraphLaunch) \
    X(cuGraphExecKernelNodeSetParams) X(cuGraphExecMemcpyNodeSetParams) X(cuGraphExecMemsetNodeSetParams) \
    X(cuGraphExecHostNodeSetParams) X(cuGraphExecEventRecordNodeSetEvent) \
    X(cuGraphExecEventWaitNodeSetEvent) X(cuGraphNodeSetEnabled) X(cuDriverGetVersion)
/* clang-format on */

#define WEFT_CUDA_SLOT(function) __typeof__(function) *(function);

typedef struct weft_cuda_driver {
    WEFT_CUDA_FUNCTIONS(WEFT_CUDA_SLOT)
} weft_cuda_driver;

/* Valid once weft_cuda_start has succeeded. */
extern weft_cuda_driver weft_cuda __attribute__((visibility("hidden")));

/* Loads and starts the driver, once for the process. */
weft_status weft_cuda_start(void);

/*
 * Turns the driver's failure at `action`, such as "launching a kernel", into a status and a message. A
 * kernel's fault is also made to stay on the device, which may be NULL.
 */
weft_status weft_cuda_fail(weft_device *device, CUresult result, const char *action) __attribute__((cold));

static inline weft_status weft_cuda_check(weft_device *device, CUresult result, const char *action) {
    return result == CUDA_SUCCESS ? WEFT_OK : weft_cuda_fail(device, result, action);
}

static inline CUdeviceptr weft_cuda_address(const void *pointer) {
    return (CUdeviceptr)(uintptr_t)pointer;
}

#endif
