/* Weft beside the CUDA runtime, CUB, and a caller's own context. */
#include "cub_sum.h"
#include "fixture.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>

#define assert_cuda(call) assert_int_equal(call, 0)
/* The driver is not linked, so that this program starts, and skips, where there is none. */
#define DRIVER(function) (__extension__(__typeof__(&(function))) find_in_driver(WEFT_DETAIL_TEXT(function)))

enum { COUNT = 1 << 22 };

static void *find_in_driver(const char *name) {
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

static CUcontext current_context(void) {
    CUcontext context = NULL;
    DRIVER(cuCtxGetCurrent)(&context);
    return context;
}

/* Each side needs what the other queued just before, and nothing waits in between. */
static void mix_with_cub(weft_queue *queue, cudaStream_t stream) {
    uint32_t *values = NULL, *sum = NULL, result = 0;
    assert_cuda(cudaMalloc((void **)&values, (COUNT + 1) * sizeof *values));
    sum = values + COUNT;
    for (uint32_t round = 1; round <= 20; round++) {
        assert_cuda(cudaMemsetAsync(values, 0, COUNT * sizeof *values, stream));
        assert_ok(add_to(queue, values, COUNT, round));
        assert_cuda(cub_sum(stream, sum, values, COUNT));
        assert_ok(add_to(queue, sum, 1, 1));
        assert_cuda(cudaMemcpyAsync(&result, sum, sizeof result, cudaMemcpyDeviceToHost, stream));
        assert_ok(weft_queue_wait(queue));
        assert_int_equal(result, COUNT * round + 1);
    }
    assert_cuda(cudaFree(values));
}

TEST(cub_and_kernels_mix_on_the_callers_stream) {
    cudaStream_t streams[2] = {NULL};
    assert_cuda(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));
    for (int i = 0; i < 2; i++) {
        weft_queue *queue = NULL;
        assert_ok(weft_queue_wrap_cuda_stream(test_device, streams[i], NULL, &queue));
        mix_with_cub(queue, streams[i]);
        weft_queue_destroy(queue);
        assert_cuda(cudaStreamQuery(streams[i]));
    }
    assert_cuda(cudaStreamDestroy(streams[1]));
}

TEST(cub_and_kernels_mix_on_a_queues_stream) {
    void *stream = NULL;
    assert_ok(weft_queue_native_handle(test_queue, &stream));
    mix_with_cub(test_queue, stream);
}

TEST(a_stream_waits_for_an_events_handle) {
    weft_event *event = NULL;
    cudaStream_t stream = NULL;
    void *handle = NULL;
    sem_t gate;
    sem_init(&gate, 0, 0);
    assert_ok(weft_event_create(test_device, NULL, &event));
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_ok(weft_call_host(test_queue, await_semaphore, &gate));
    assert_ok(weft_event_record(test_queue, event));
    assert_ok(weft_event_native_handle(event, &handle));
    assert_cuda(cudaStreamWaitEvent(stream, handle, 0));
    const cudaError_t while_shut = cudaStreamQuery(stream);
    sem_post(&gate);
    assert_cuda(cudaStreamSynchronize(stream));
    assert_int_equal(while_shut, cudaErrorNotReady);
    assert_cuda(cudaStreamDestroy(stream));
    weft_event_destroy(event);
}

TEST(the_runtimes_pointers_are_located) {
    void *blocks[3] = {0};
    assert_cuda(cudaMalloc(&blocks[0], 1));
    assert_cuda(cudaMallocHost(&blocks[1], 1));
    assert_cuda(cudaMallocManaged(&blocks[2], 1, cudaMemAttachGlobal));
    const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED, WEFT_MEMORY_MANAGED};
    for (int i = 0; i < 3; i++) {
        weft_memory_kind kind = WEFT_MEMORY_HOST;
        assert_ok(weft_device_locate(test_device, blocks[i], &kind));
        assert_int_equal(kind, kinds[i]);
        assert_cuda(kind == WEFT_MEMORY_PINNED ? cudaFreeHost(blocks[i]) : cudaFree(blocks[i]));
    }
}

TEST(a_high_priority_reaches_the_stream) {
    const weft_queue_options options = {.size = sizeof options, .priority = WEFT_PRIORITY_HIGH};
    weft_queue *queue = NULL;
    void *stream = NULL;
    int priority = 0;
    assert_ok(weft_queue_create(test_device, &options, &queue));
    assert_ok(weft_queue_native_handle(queue, &stream));
    assert_cuda(cudaStreamGetPriority(stream, &priority));
    assert_true(priority < 0);
    weft_queue_destroy(queue);
}

static void *work_and_tell_context(void *word) {
    const bool is_done = add_to(test_queue, word, 1, 1) == WEFT_OK && weft_queue_wait(test_queue) == WEFT_OK;
    return is_done ? (void *)current_context() : word;
}

TEST(a_new_thread_is_left_without_a_context) {
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1);
    pthread_t thread;
    void *context = word;
    assert_int_equal(pthread_create(&thread, NULL, work_and_tell_context, word), 0);
    assert_int_equal(pthread_join(thread, &context), 0);
    assert_null(context);
    assert_ok(weft_free(test_queue, word));
}

static CUcontext push_new_context(void) {
    CUcontext context = NULL;
#if CUDA_VERSION >= 13000
    assert_cuda(DRIVER(cuCtxCreate)(&context, NULL, 0, 0));
#else
    assert_cuda(DRIVER(cuCtxCreate)(&context, 0, 0));
#endif
    return context;
}

TEST(the_callers_own_context_stays_current_and_its_streams_are_refused) {
    CUcontext own = push_new_context();
    assert_device_works();
    assert_ptr_equal(current_context(), own);
    CUstream stream = NULL;
    weft_queue *queue = NULL;
    assert_cuda(DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
    assert_fails(weft_queue_wrap_cuda_stream(test_device, stream, NULL, &queue), WEFT_ERROR_ARGUMENT,
                 "primary context");
    assert_fails(weft_queue_wrap_cuda_stream(test_device, CU_STREAM_PER_THREAD, NULL, &queue),
                 WEFT_ERROR_ARGUMENT, "per-thread");
    assert_ptr_equal(current_context(), own);
    assert_cuda(DRIVER(cuCtxDestroy)(own));
}

TEST_MAIN(cmocka_unit_test(cub_and_kernels_mix_on_the_callers_stream),
          cmocka_unit_test(cub_and_kernels_mix_on_a_queues_stream),
          cmocka_unit_test(a_stream_waits_for_an_events_handle),
          cmocka_unit_test(the_runtimes_pointers_are_located),
          cmocka_unit_test(a_high_priority_reaches_the_stream),
          cmocka_unit_test(a_new_thread_is_left_without_a_context),
          cmocka_unit_test(the_callers_own_context_stays_current_and_its_streams_are_refused))
