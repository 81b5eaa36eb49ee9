/* The cuda back end over a mock driver, which reaches its failure paths on machines without a GPU. */
#include "fixture.h"
#include "mock_cuda.h"

static const unsigned char code[] = "never run";
static const weft_image image = {.target = WEFT_IMAGE_CUDA, .data = code, .data_end = code + sizeof code - 1};
static weft_kernel_cache cache;
static const weft_kernel kernel = {.version = WEFT_KERNEL_VERSION,
                                   .lanes = 32,
                                   .name = "mock",
                                   .file = __FILE__,
                                   .argument_bytes = sizeof(uint64_t),
                                   .images = &image,
                                   .image_count = 1,
                                   .cache = &cache};

typedef struct scene {
    weft_device *device;
    weft_queue *queue;
    weft_event *events[2];
    weft_graph *graph;
    void *blocks[3];
    uint32_t calls;
} scene;

static weft_status set_up(scene *scene) {
    const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED, WEFT_MEMORY_MANAGED};
    WEFT_TRY(weft_device_open("cuda", &scene->device));
    WEFT_TRY(weft_queue_create(scene->device, NULL, &scene->queue));
    for (int i = 0; i < 2; i++)
        WEFT_TRY(weft_event_create(scene->device, NULL, &scene->events[i]));
    for (int i = 0; i < 3; i++)
        WEFT_TRY(weft_allocate(scene->queue, kinds[i], 64, &scene->blocks[i]));
    return weft_graph_create(scene->device, NULL, &scene->graph);
}

/* Each `variant` changes every command, so that a graph has to update all its nodes. */
static weft_status queue_one_of_each(scene *scene, uint64_t variant) {
    WEFT_TRY(weft_queue_wait_event(scene->queue, scene->events[variant % 2]));
    WEFT_TRY(weft_launch(scene->queue, &kernel, weft_blocks(variant), &variant, sizeof variant));
    WEFT_TRY(weft_copy(scene->queue, scene->blocks[0], scene->blocks[1], variant + 1));
    WEFT_TRY(weft_fill(scene->queue, scene->blocks[2], 0, variant + 1));
    WEFT_TRY(weft_call_host(scene->queue, count_call, &scene->calls));
    return weft_event_record(scene->queue, scene->events[1 - variant % 2]);
}

static weft_status work(scene *scene) {
    WEFT_TRY(queue_one_of_each(scene, 1));
    for (uint64_t variant = 0; variant < 3; variant++) {
        WEFT_TRY(weft_graph_begin(scene->queue, scene->graph));
        const weft_status recorded = queue_one_of_each(scene, variant);
        WEFT_TRY(weft_graph_end(scene->graph));
        WEFT_TRY(recorded);
        WEFT_TRY(weft_graph_launch(scene->queue, scene->graph));
    }
    WEFT_TRY(weft_event_wait(scene->events[1]));
    return weft_queue_wait(scene->queue);
}

static void tear_down(scene *scene) {
    weft_graph_destroy(scene->graph);
    for (int i = 0; i < 3 && scene->blocks[i]; i++)
        (void)weft_free(scene->queue, scene->blocks[i]);
    weft_event_destroy(scene->events[0]);
    weft_event_destroy(scene->events[1]);
    weft_queue_destroy(scene->queue);
    weft_device_close(scene->device);
    assert_int_equal(mock_cuda.live_objects, 0);
    assert_int_equal(mock_cuda.calls_in_wrong_context, 0);
}

TEST(every_driver_call_fails_in_turn) {
    long nth = 0;
    do {
        mock_cuda = (mock_cuda_state){.calls_until_failure = ++nth};
        scene scene = {0};
        const weft_status ready = set_up(&scene), worked = ready == WEFT_OK ? work(&scene) : ready;
        if (worked != WEFT_OK)
            assert_fails(worked, WEFT_ERROR_MEMORY, "out of memory");
        if (ready == WEFT_OK && worked != WEFT_OK)
            assert_ok(work(&scene));
        tear_down(&scene);
        assert_int_equal(mock_cuda.context_depth, 0);
    } while (mock_cuda.calls_until_failure == 0);
    assert_true(nth > 40);
}

TEST(a_long_run_of_commands_survives_a_failure_of_the_throttle) {
    enum { COMMANDS = 2000 };
    /* The first of the throttle's calls comes after about 120 commands, and the first wait after 1,000. */
    for (long nth = 100; nth < 1100; nth += nth == 140 ? 840 : 1) {
        mock_cuda = (mock_cuda_state){0};
        scene scene = {0};
        assert_ok(set_up(&scene));
        mock_cuda.calls_until_failure = nth;
        int failure_count = 0;
        for (int i = 0; i < COMMANDS; i++)
            failure_count += weft_fill(scene.queue, scene.blocks[0], 0, 1) != WEFT_OK;
        assert_int_equal(failure_count, 1);
        tear_down(&scene);
    }
}

TEST(a_context_that_is_current_stays_so_and_a_graph_is_built_once) {
    mock_cuda = (mock_cuda_state){.context_depth = 1};
    scene scene = {0};
    assert_ok(set_up(&scene));
    assert_ok(work(&scene));
    assert_int_equal(weft_graph_build_count(scene.graph), 1);
    tear_down(&scene);
    assert_int_equal(mock_cuda.context_depth, 1);
}

TEST(a_fault_stays_and_everything_is_still_given_back) {
    mock_cuda = (mock_cuda_state){0};
    scene scene = {0};
    assert_ok(set_up(&scene));
    assert_ok(work(&scene));
    assert_ok(weft_graph_launch(scene.queue, scene.graph));
    assert_ok(weft_call_host(scene.queue, count_call, &scene.calls));
    mock_cuda.has_faulted = true;
    assert_fails(weft_queue_wait(scene.queue), WEFT_ERROR_DEVICE, "CUDA_ERROR_ILLEGAL_ADDRESS");
    assert_fails(weft_event_wait(scene.events[1]), WEFT_ERROR_DEVICE, "faulted");
    assert_fails(work(&scene), WEFT_ERROR_DEVICE, "faulted");
    tear_down(&scene);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(every_driver_call_fails_in_turn),
                    cmocka_unit_test(a_long_run_of_commands_survives_a_failure_of_the_throttle),
                    cmocka_unit_test(a_context_that_is_current_stays_so_and_a_graph_is_built_once),
                    cmocka_unit_test(a_fault_stays_and_everything_is_still_given_back))
