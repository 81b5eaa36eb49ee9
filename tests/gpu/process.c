/* Living in someone else's process: its threads, its files and its handles. */
#include "fixture.h"
#include "harness/scratch.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void *add_five(void *word) {
    const bool is_done = add_to(test_queue, word, 1, 5) == WEFT_OK && weft_queue_wait(test_queue) == WEFT_OK;
    return is_done ? word : NULL;
}

TEST(a_new_thread_needs_no_set_up) {
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1);
    assert_ok(weft_fill(test_queue, word, 0, sizeof *word));
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_create(&thread, NULL, add_five, word), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
    assert_int_equal(read_word(test_queue, word), 5);
    assert_ok(weft_free(test_queue, word));
}

#define ANSWER(VALUE, POINTER, VIEW) POINTER(uint32_t, word)
WEFT_DECLARE_KERNEL(answer, ANSWER);

TEST(a_kernel_with_an_include_runs_after_its_sources_are_deleted) {
    char targets[64];
    (void)snprintf(targets, sizeof targets, "--targets=%s,baseline", test_device_name);
    scratch_write("number.h", "#define NUMBER 42\n");
    scratch_write("answer.kernel.c",
                  "#include <weft/kernel.h>\n"
                  "#include \"number.h\"\n"
                  "#define ANSWER(VALUE, POINTER, VIEW) POINTER(uint32_t, word)\n"
                  "WEFT_DECLARE_KERNEL(answer, ANSWER);\n"
                  "WEFT_KERNEL(answer, block, arg) { WEFT_ONCE(block) *arg.word = NUMBER; }\n");
    scratch_run(0, WEFT_COMMAND, "cc", targets, "-o", "answer.o", "answer.kernel.c");
    scratch_run(0, C_COMPILER, "-shared", "-o", "answer.so", "answer.o");
    void *library = dlopen("./answer.so", RTLD_NOW);
    assert_non_null(library);
    scratch_run(0, "rm", "number.h", "answer.kernel.c", "answer.o", "answer.so");

    const answer_arguments arguments = {.word = allocate_words(WEFT_MEMORY_DEVICE, 1)};
    assert_ok(weft_launch(test_queue, dlsym(library, "answer_kernel"), weft_blocks(1), &arguments,
                          sizeof arguments));
    assert_int_equal(read_word(test_queue, arguments.word), 42);
    assert_ok(weft_free(test_queue, arguments.word));
}

static bool has_native_handles(void) {
    return test_device_is("cuda") || test_device_is("opencl");
}

TEST(only_gpu_back_ends_have_native_handles) {
    weft_event *event = NULL;
    void *handles[3] = {0};
    const weft_status expected = has_native_handles() ? WEFT_OK : WEFT_ERROR_UNAVAILABLE;
    assert_ok(weft_event_create(test_device, NULL, &event));
    assert_ok(weft_event_record(test_queue, event));
    assert_fails(weft_device_native_handle(test_device, &handles[0]), expected, "no native handles");
    assert_fails(weft_queue_native_handle(test_queue, &handles[1]), expected, "no native handles");
    assert_fails(weft_event_native_handle(event, &handles[2]), expected, "no native handles");
    for (int i = 0; i < 3; i++)
        assert_int_equal(handles[i] != NULL, has_native_handles());
    weft_event_destroy(event);
    assert_device_works();
}

TEST(native_handles_that_would_mislead_are_refused) {
    if (!has_native_handles())
        skip_test("the device has no native handles");
    weft_event *event = NULL;
    weft_queue *unordered = NULL;
    weft_graph *graph = NULL;
    void *handle = NULL;
    assert_ok(weft_event_create(test_device, NULL, &event));
    assert_fails(weft_event_native_handle(event, &handle), WEFT_ERROR_STATE, "never recorded");
    const weft_queue_options options = {.size = sizeof options, .unordered = true};
    assert_ok(weft_queue_create(test_device, &options, &unordered));
    assert_fails(weft_queue_native_handle(unordered, &handle), WEFT_ERROR_ARGUMENT, "unordered");
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_fails(weft_queue_native_handle(test_queue, &handle), WEFT_ERROR_STATE, "native handle");
    weft_graph_destroy(graph);
    weft_queue_destroy(unordered);
    weft_event_destroy(event);
}

TEST(bad_arguments_are_named) {
    void *handle = NULL;
    weft_queue *queue = NULL;
    assert_fails(weft_device_native_handle(NULL, &handle), WEFT_ERROR_ARGUMENT, "device");
    assert_fails(weft_device_native_handle(test_device, NULL), WEFT_ERROR_ARGUMENT, "handle");
    assert_fails(weft_queue_native_handle(NULL, &handle), WEFT_ERROR_ARGUMENT, "queue");
    assert_fails(weft_queue_native_handle(test_queue, NULL), WEFT_ERROR_ARGUMENT, "handle");
    assert_fails(weft_event_native_handle(NULL, &handle), WEFT_ERROR_ARGUMENT, "event");
    assert_fails(weft_queue_wrap_cuda_stream(NULL, NULL, NULL, &queue), WEFT_ERROR_ARGUMENT, "device");
    assert_fails(weft_queue_wrap_cuda_stream(test_device, NULL, NULL, NULL), WEFT_ERROR_ARGUMENT, "queue");
    if (!test_device_is("cuda"))
        assert_fails(weft_queue_wrap_cuda_stream(test_device, NULL, NULL, &queue), WEFT_ERROR_ARGUMENT,
                     "not a CUDA device");
}

TEST_MAIN(cmocka_unit_test(a_new_thread_needs_no_set_up),
          scratch_test(a_kernel_with_an_include_runs_after_its_sources_are_deleted),
          cmocka_unit_test(only_gpu_back_ends_have_native_handles),
          cmocka_unit_test(native_handles_that_would_mislead_are_refused),
          cmocka_unit_test(bad_arguments_are_named))
