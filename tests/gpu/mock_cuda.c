#include "mock_cuda.h"

#include <cuda.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <weft/launch.h>

mock_cuda_state mock_cuda;

enum { MEMORY_BYTES = 1 << 30, ALIGNMENT = 256 };

static char primary_context;

/* Exported under the versioned symbol that cuda.h picks, with only the parameters that the mock reads. */
#define MOCK(function, ...)                                                             \
    MOCK_API CUresult mock_##function(__VA_ARGS__) __asm__(WEFT_DETAIL_TEXT(function)); \
    CUresult mock_##function(__VA_ARGS__)

static CUresult attempt(void) {
    if (mock_cuda.has_faulted)
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    return mock_cuda.calls_until_failure > 0 && --mock_cuda.calls_until_failure == 0
               ? CUDA_ERROR_OUT_OF_MEMORY
               : CUDA_SUCCESS;
}

static CUresult attempt_in_context(void) {
    mock_cuda.calls_in_wrong_context += mock_cuda.context_depth == 0;
    return attempt();
}

static CUresult create(void **object, size_t bytes) {
    const CUresult result = attempt_in_context();
    if (result != CUDA_SUCCESS)
        return result;
    mock_cuda.live_objects++;
    return posix_memalign(object, ALIGNMENT, bytes) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult destroy(void *object) {
    mock_cuda.calls_in_wrong_context += mock_cuda.context_depth == 0;
    mock_cuda.live_objects--;
    free(object);
    return CUDA_SUCCESS;
}

/* All streams share one gate, which is enough for a test with one at a time. */
static struct {
    _Atomic uint32_t *word;
    uint32_t value;
} gate;

static CUresult pass_gate(void) {
    while (gate.word && !mock_cuda.has_faulted && *gate.word != gate.value)
        sched_yield();
    gate.word = NULL;
    return attempt_in_context();
}

static _Atomic uint32_t *word_at(CUdeviceptr address) {
    return (_Atomic uint32_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

MOCK(cuStreamBatchMemOp, CUstream stream, unsigned count, const CUstreamBatchMemOpParams *steps) {
    const CUresult result = stream && count == 2 ? pass_gate() : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_SUCCESS) {
        *word_at(steps[0].writeValue.address) = steps[0].writeValue.value;
        gate.word = word_at(steps[1].waitValue.address);
        gate.value = steps[1].waitValue.value;
    }
    return result;
}

/* clang-format off */
#define CREATES(function) MOCK(function, void **object) { return create(object, 1); }
#define ALLOCATES(function) MOCK(function, void **object, size_t bytes) { return create(object, bytes); }
#define DESTROYS(function) MOCK(function, void *object) { return destroy(object); }
#define NAMES_A_PART(function) MOCK(function, void **part) { *part = part; return attempt_in_context(); }
#define WORKS(function) MOCK(function, void) { return pass_gate(); }
#define SUCCEEDS(function) MOCK(function, void) { return CUDA_SUCCESS; }
#define TELLS(function, type, value) MOCK(function, __typeof__(type) *answer) { *answer = (value); return CUDA_SUCCESS; }

CREATES(cuModuleLoadData) CREATES(cuStreamCreateWithPriority) CREATES(cuEventCreate) CREATES(cuGraphCreate)
CREATES(cuGraphInstantiateWithFlags) ALLOCATES(cuMemAlloc) ALLOCATES(cuMemHostAlloc) ALLOCATES(cuMemAllocManaged)

DESTROYS(cuModuleUnload) DESTROYS(cuStreamDestroy) DESTROYS(cuEventDestroy) DESTROYS(cuGraphDestroy)
DESTROYS(cuGraphExecDestroy) DESTROYS(cuMemFree) DESTROYS(cuMemFreeHost)

NAMES_A_PART(cuModuleGetFunction) NAMES_A_PART(cuGraphAddKernelNode) NAMES_A_PART(cuGraphAddMemcpyNode)
NAMES_A_PART(cuGraphAddMemsetNode) NAMES_A_PART(cuGraphAddHostNode) NAMES_A_PART(cuGraphAddEmptyNode)
NAMES_A_PART(cuGraphAddEventRecordNode) NAMES_A_PART(cuGraphAddEventWaitNode)

WORKS(cuMemcpyAsync) WORKS(cuMemsetD8Async) WORKS(cuStreamSynchronize) WORKS(cuStreamQuery) WORKS(cuStreamWaitEvent)
WORKS(cuEventRecord) WORKS(cuEventQuery) WORKS(cuEventSynchronize) WORKS(cuEventElapsedTime) WORKS(cuLaunchKernel)
WORKS(cuGraphLaunch) WORKS(cuGraphNodeSetEnabled) WORKS(cuGraphExecKernelNodeSetParams)
WORKS(cuGraphExecMemcpyNodeSetParams) WORKS(cuGraphExecMemsetNodeSetParams) WORKS(cuGraphExecHostNodeSetParams)
WORKS(cuGraphExecEventRecordNodeSetEvent) WORKS(cuGraphExecEventWaitNodeSetEvent) WORKS(cuStreamGetCtx)

TELLS(cuDriverGetVersion, int, mock_cuda.driver_version ? mock_cuda.driver_version : CUDA_VERSION)
SUCCEEDS(cuInit) SUCCEEDS(cuDeviceGetName)

TELLS(cuDeviceGetCount, int, 1) TELLS(cuDeviceGet, CUdevice, 0) TELLS(cuDeviceTotalMem, size_t, MEMORY_BYTES)
TELLS(cuOccupancyMaxActiveBlocksPerMultiprocessor, int, 1)
TELLS(cuFuncGetAttribute, int, 256) TELLS(cuCtxGetCurrent, void *, mock_cuda.context_depth > 0 ? &primary_context : NULL)

MOCK(cuCtxGetStreamPriorityRange, void) { return attempt_in_context(); }

MOCK(cuMemGetInfo, size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = MEMORY_BYTES;
    return attempt_in_context();
}
/* clang-format on */

MOCK(cuDeviceGetAttribute, int *answer, CUdevice_attribute attribute) {
    const int capability = mock_cuda.compute_capability ? mock_cuda.compute_capability : 90;
    *answer = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? capability / 10
              : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? capability % 10
                                                                          : 64;
    return attempt();
}

MOCK(cuPointerGetAttributes, unsigned count, const CUpointer_attribute *attributes, unsigned **answers) {
    for (unsigned i = 0; i < count; i++)
        *answers[i] = attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? CU_MEMORYTYPE_DEVICE : 0;
    return attempt_in_context();
}

MOCK(cuDevicePrimaryCtxRetain, void **context) {
    const CUresult result = attempt();
    mock_cuda.live_objects += result == CUDA_SUCCESS;
    *context = &primary_context;
    return result;
}

MOCK(cuDevicePrimaryCtxRelease, void) {
    mock_cuda.live_objects--;
    gate.word = NULL;
    return CUDA_SUCCESS;
}

MOCK(cuCtxPushCurrent, const void *context) {
    mock_cuda.context_depth += context == &primary_context;
    return CUDA_SUCCESS;
}

MOCK(cuCtxPopCurrent, void) {
    mock_cuda.context_depth--;
    return CUDA_SUCCESS;
}

MOCK(cuGetErrorName, CUresult result, const char **name) {
    *name = result == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_ILLEGAL_ADDRESS";
    return CUDA_SUCCESS;
}

MOCK(cuGetErrorString, CUresult result, const char **text) {
    *text = result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "illegal address";
    return CUDA_SUCCESS;
}
