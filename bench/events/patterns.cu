/* The same patterns in plain CUDA. */
#include "bench_cuda.h"
#include "events.h"

namespace {

constexpr int lanes = 256;

__global__ void empty(uint32_t *counter) {
    if (counter && threadIdx.x == 0)
        atomicAdd(counter, 1U);
}

void record_new_event(cudaStream_t stream) {
    cudaEvent_t event;
    BENCH_CUDA_OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    BENCH_CUDA_OK(cudaEventRecord(event, stream));
    BENCH_CUDA_OK(cudaEventDestroy(event));
}

} // namespace

struct events_cuda {
    int device;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraphExec_t graph;
};

events_cuda *events_cuda_create(void) {
    bench_cuda_stream();
    auto *cuda = new events_cuda;
    BENCH_CUDA_OK(cudaGetDevice(&cuda->device));
    BENCH_CUDA_OK(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking));
    BENCH_CUDA_OK(cudaEventCreateWithFlags(&cuda->event, cudaEventDisableTiming));
    cudaGraph_t captured;
    BENCH_CUDA_OK(cudaStreamBeginCapture(cuda->stream, cudaStreamCaptureModeThreadLocal));
    for (int i = 0; i < EVENTS_GRAPH_KERNELS; i++)
        empty<<<1, lanes, 0, cuda->stream>>>(nullptr);
    BENCH_CUDA_OK(cudaStreamEndCapture(cuda->stream, &captured));
    BENCH_CUDA_OK(cudaGraphInstantiateWithFlags(&cuda->graph, captured, 0));
    BENCH_CUDA_OK(cudaGraphDestroy(captured));
    return cuda;
}

void events_cuda_destroy(events_cuda *cuda) {
    if (!cuda)
        return;
    BENCH_CUDA_OK(cudaGraphExecDestroy(cuda->graph));
    BENCH_CUDA_OK(cudaEventDestroy(cuda->event));
    BENCH_CUDA_OK(cudaStreamDestroy(cuda->stream));
    delete cuda;
}

void events_cuda_run(events_cuda *cuda, events_pattern pattern, size_t repeats) {
    BENCH_CUDA_OK(cudaSetDevice(cuda->device));
    for (size_t i = 0; i < repeats; i++) {
        if (pattern == EVENTS_GRAPH || pattern == EVENTS_GRAPH_WAIT)
            BENCH_CUDA_OK(cudaGraphLaunch(cuda->graph, cuda->stream));
        else
            empty<<<1, lanes, 0, cuda->stream>>>(nullptr);
        if (pattern == EVENTS_LAUNCH_RECORD)
            BENCH_CUDA_OK(cudaEventRecord(cuda->event, cuda->stream));
        else if (pattern == EVENTS_LAUNCH_NEW_EVENT)
            record_new_event(cuda->stream);
        else if (pattern == EVENTS_LAUNCH_WAIT || pattern == EVENTS_GRAPH_WAIT)
            BENCH_CUDA_OK(cudaStreamSynchronize(cuda->stream));
    }
    BENCH_CUDA_OK(cudaStreamSynchronize(cuda->stream));
    BENCH_CUDA_OK(cudaGetLastError());
}
