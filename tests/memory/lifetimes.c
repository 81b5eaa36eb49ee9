/* A block that a queue has yet to use goes to nobody else, even where waiting for that queue is refused. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES = 64 * KIB, LATE_BYTE = 0xEE };

/* A resource's only block has been freed behind a fill, which a gate holds up. */
typedef struct scene {
    weft_resource *resource;
    weft_queue *writer;
    gate gate;
    void *first, *second;
    weft_status status;
    int release_count;
} scene;

static void do_nothing(void *context) {
    (void)context;
}

static void call_in_host_function(weft_host_function *function, void *context) {
    assert_ok(weft_call_host(test_queue, function, context));
    assert_ok(weft_queue_wait(test_queue));
}

static void call_in_graph(weft_host_function *function, void *context) {
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_call_host(test_queue, function, context));
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    weft_graph_destroy(graph);
}

static void begin_scene(scene *scene) {
    /* A driver may wait for the device when a queue gets its first host function. */
    call_in_host_function(do_nothing, NULL);
    call_in_graph(do_nothing, NULL);
    scene->writer = new_queue();
    scene->first = allocate(scene->resource, scene->writer, BYTES);
    gate_close(&scene->gate, scene->writer);
    assert_ok(weft_fill(scene->writer, scene->first, LATE_BYTE, BYTES));
    assert_ok(weft_resource_free(scene->writer, scene->resource, scene->first));
}

static void require_concurrent_host_functions(void) {
    require_asynchronous_device();
    if (test_device_is("check"))
        skip_test("check runs one host function at a time");
}

static void allocate_second(void *context) {
    scene *scene = context;
    scene->status = weft_resource_trim(scene->resource, 0);
    if (scene->status == WEFT_OK)
        scene->status = weft_resource_allocate(NULL, scene->resource, BYTES, NULL, &scene->second);
}

static void expect_refusal_in_host_function(weft_resource *resource) {
    scene scene = {.resource = resource};
    begin_scene(&scene);
    call_in_host_function(allocate_second, &scene);
    assert_int_equal(scene.status, WEFT_ERROR_MEMORY);
    scene.status = WEFT_OK;
    call_in_graph(allocate_second, &scene);
    assert_int_equal(scene.status, WEFT_ERROR_MEMORY);
    gate_open(&scene.gate);
    allocate_second(&scene);
    assert_ok(scene.status);
    weft_queue_destroy(scene.writer);
    weft_resource_destroy(resource);
}

static void count_release(void *context) {
    ((scene *)context)->release_count++;
}

static weft_resource *wrap(void *memory, scene *scene) {
    weft_resource *wrapper = NULL;
    const weft_wrap_options options = {sizeof options, .release = count_release, .context = scene};
    assert_ok(weft_resource_wrap(test_device, WEFT_MEMORY_PINNED, memory, BYTES, &options, &wrapper));
    return wrapper;
}

TEST(a_host_function_is_not_given_a_block_that_a_queue_has_yet_to_write) {
    require_concurrent_host_functions();
    expect_refusal_in_host_function(new_pool(WEFT_MEMORY_PINNED, BYTES));
    expect_refusal_in_host_function(new_pool(WEFT_MEMORY_DEVICE, BYTES));

    weft_resource *pinned = weft_default_pool(test_device, WEFT_MEMORY_PINNED);
    void *memory = allocate(pinned, NULL, BYTES);
    scene owner = {0};
    expect_refusal_in_host_function(wrap(memory, &owner));
    assert_ok(weft_resource_free(NULL, pinned, memory));
}

static void destroy_resource(void *context) {
    weft_resource_destroy(((scene *)context)->resource);
}

TEST(a_stack_that_a_host_function_destroys_goes_once_its_queues_have_passed) {
    require_concurrent_host_functions();
    weft_resource *pinned = weft_default_pool(test_device, WEFT_MEMORY_PINNED);
    unsigned char *memory = allocate(pinned, NULL, BYTES);
    scene scene = {0};
    weft_resource *wrapper = wrap(memory, &scene);
    assert_ok(weft_pool_create(wrapper, NULL, &scene.resource));
    weft_resource_destroy(wrapper);
    begin_scene(&scene);
    call_in_host_function(destroy_resource, &scene);
    assert_int_equal(scene.release_count, 0);
    gate_open(&scene.gate);
    assert_int_equal(scene.release_count, 1);
    assert_int_equal(memory[BYTES - 1], LATE_BYTE);
    weft_queue_destroy(scene.writer);
    assert_ok(weft_resource_free(NULL, pinned, memory));
}

typedef struct download {
    weft_queue *queue;
    uint32_t *source, target;
    weft_status status;
} download;

static void try_download(void *context) {
    download *self = context;
    self->status = weft_download(self->queue, &self->target, self->source, 1, sizeof self->target);
}

TEST(a_download_that_may_not_wait_leaves_nothing_queued) {
    download attempt = {.queue = new_queue(), .source = &(uint32_t){1}};
    call_in_host_function(try_download, &attempt);
    assert_int_equal(attempt.status, WEFT_ERROR_STATE);
    weft_queue_destroy(attempt.queue);
    assert_int_equal(attempt.target, 0);
}

TEST(a_block_keeps_its_device_open) {
    weft_resource *(*const resources_of[])(weft_device *, weft_memory_kind) = {weft_default_pool,
                                                                               weft_driver_resource};
    for (size_t i = 0; i < 2; i++) {
        weft_device *device = NULL, *again = NULL;
        const char *name = test_device_is("threads") ? "serial" : "threads";
        assert_ok(weft_device_open(name, &device));
        weft_resource *resource = resources_of[i](device, WEFT_MEMORY_PINNED);
        void *block = allocate(resource, NULL, BYTES);
        weft_device_close(device);
        memset(block, 1, BYTES);

        assert_ok(weft_device_open(name, &again));
        assert_int_equal(describe(resources_of[i](again, WEFT_MEMORY_PINNED)).live_blocks, 1);
        weft_device_close(again);
        assert_ok(weft_resource_free(NULL, resource, block));

        /* With its last block the device has gone, and so have its statistics. */
        assert_ok(weft_device_open(name, &again));
        assert_int_equal(describe(resources_of[i](again, WEFT_MEMORY_PINNED)).allocations, 0);
        weft_device_close(again);
    }
}

TEST_MAIN(cmocka_unit_test(a_host_function_is_not_given_a_block_that_a_queue_has_yet_to_write),
          cmocka_unit_test(a_stack_that_a_host_function_destroys_goes_once_its_queues_have_passed),
          cmocka_unit_test(a_download_that_may_not_wait_leaves_nothing_queued),
          cmocka_unit_test(a_block_keeps_its_device_open))
