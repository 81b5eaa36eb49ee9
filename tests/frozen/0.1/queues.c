#include "kernels.h"
#include "program.h"

static uint32_t *numbers;

static void list_devices(void) {
    uint32_t count = 0;
    OK(weft_backend_count_devices(weft_backend_name(0), &count));
    weft_device_info info = {.size = sizeof info};
    OK(weft_backend_describe_device("serial", 0, &info));
    EXPECT(count > 0 && !info.is_gpu);
    OK(weft_device_describe(weft_queue_device(queue), &info));
    EXPECT(strcmp(info.name, weft_device_name(device)) == 0);
    weft_device *absent = NULL;
    EXPECT(weft_device_open("abacus", &absent) != WEFT_OK && strstr(weft_error_message(), "abacus"));
    EXPECT(strcmp(weft_status_name(WEFT_ERROR_RANGE), "WEFT_ERROR_RANGE") == 0);
}

static void double_number(void *context) {
    *(uint32_t *)context *= 2;
}

static void order_two_queues(void) {
    weft_queue *other = NULL;
    OK(weft_queue_create(
        device,
        &(weft_queue_options){.size = sizeof(weft_queue_options), .label = "other", .unordered = true},
        &other));
    EXPECT(strcmp(weft_queue_label(other), "other") == 0);
    OK(weft_fill(queue, numbers, 0, sizeof *numbers));
    OK(weft_queue_follow(other, queue));
    weft_queue_begin_sequence(other);
    add_arguments arguments = {.total = numbers, .amount = 1};
    OK(weft_launch(other, &add_kernel, weft_blocks_3d(2, 3, 1), &arguments, sizeof arguments));
    OK(weft_call_host(other, double_number, numbers));
    OK(weft_copy(other, numbers + 1, numbers, sizeof *numbers));
    weft_queue_end_sequence(other);
    OK(weft_queue_wait(other));
    bool is_idle = false;
    OK(weft_queue_is_idle(other, &is_idle));
    EXPECT(is_idle && numbers[1] == 12);
    weft_queue_destroy(other);
}

static void time_a_launch(weft_event *start, weft_event *stop) {
    weft_stopwatch *stopwatch = NULL;
    OK(weft_stopwatch_create(queue, &stopwatch));
    OK(weft_stopwatch_start(stopwatch));
    OK(weft_event_record(queue, start));
    OK(WEFT_LAUNCH(queue, add, weft_cover_blocks(1), .total = numbers, .amount = 1));
    OK(weft_queue_wait_event(queue, start));
    OK(weft_queue_barrier(queue, &start, 1, stop));
    OK(weft_stopwatch_stop(stopwatch));
    OK(weft_event_wait(stop));
    OK(weft_event_wait_for(start, 100));
    bool is_complete = false;
    OK(weft_event_is_complete(stop, &is_complete));
    double seconds = -1;
    OK(weft_event_elapsed(start, stop, &seconds));
    weft_stopwatch_reading reading;
    OK(weft_stopwatch_read(stopwatch, &reading));
    EXPECT(is_complete && seconds >= 0 && reading.kernel_count == 1);
    weft_stopwatch_destroy(stopwatch);
}

static uint32_t launch_graph(weft_graph *graph, weft_event *done, const uint32_t *result) {
    OK(weft_graph_launch(queue, graph));
    OK(weft_event_wait(done));
    return *result;
}

static void update_a_graph(weft_event *first_done, weft_event *later_done) {
    enum { FILL, LAUNCH, COPY, RECORD, NODE_COUNT };
    weft_graph *graph = NULL;
    OK(weft_graph_create(device, NULL, &graph));
    OK(weft_graph_begin(queue, graph));
    OK(weft_fill(queue, numbers, 0, sizeof *numbers));
    OK(WEFT_LAUNCH(queue, add, weft_blocks(1), .total = numbers, .amount = 1));
    OK(weft_copy(queue, numbers + 1, numbers, sizeof *numbers));
    OK(weft_event_record(queue, first_done));
    OK(weft_graph_end(graph));
    EXPECT(weft_graph_node_count(graph) == NODE_COUNT && launch_graph(graph, first_done, numbers + 1) == 1);

    add_arguments arguments = {.total = numbers, .amount = 2};
    OK(weft_graph_set_launch(graph, LAUNCH, &add_kernel, weft_blocks(2), &arguments, sizeof arguments));
    EXPECT(launch_graph(graph, first_done, numbers + 1) == 4);

    OK(weft_graph_set_fill(graph, FILL, numbers + 2, 1, sizeof *numbers));
    OK(WEFT_GRAPH_SET_LAUNCH(graph, LAUNCH, add, weft_blocks(1), .total = numbers + 2));
    OK(weft_graph_set_grid(graph, LAUNCH, weft_blocks(3)));
    OK(weft_graph_set_argument(graph, LAUNCH, "amount", &(uint32_t){5}, sizeof(uint32_t)));
    OK(weft_graph_set_copy(graph, COPY, numbers + 3, numbers + 2, sizeof *numbers));
    OK(weft_graph_set_event(graph, RECORD, later_done));
    EXPECT(launch_graph(graph, later_done, numbers + 3) == 0x01010101 + 15);
    EXPECT(weft_graph_build_count(graph) >= 1);
    OK(weft_graph_write_dot(graph, stdout));
    weft_graph_destroy(graph);
}

static void share_native_handles(weft_event *recorded) {
    weft_status expected = device_is("cuda") || device_is("opencl") ? WEFT_OK : WEFT_ERROR_UNAVAILABLE;
    void *context = NULL, *stream = NULL, *event = NULL;
    OK(weft_event_record(queue, recorded));
    EXPECT(weft_device_native_handle(device, &context) == expected);
    EXPECT(weft_queue_native_handle(queue, &stream) == expected);
    EXPECT(weft_event_native_handle(recorded, &event) == expected);
    weft_queue *wrapper = NULL;
    EXPECT((weft_queue_wrap_cuda_stream(device, stream, NULL, &wrapper) == WEFT_OK) == device_is("cuda"));
    weft_queue_destroy(wrapper);
}

static void run(void) {
    EXPECT(WEFT_VERSION >= 1000 && weft_version() >= WEFT_VERSION);
    numbers = allocate_pinned(4 * sizeof *numbers);
    weft_event *events[2];
    for (int i = 0; i < 2; i++)
        OK(weft_event_create(device, &(weft_event_options){.size = sizeof(weft_event_options), .timed = true},
                             &events[i]));
    list_devices();
    order_two_queues();
    time_a_launch(events[0], events[1]);
    update_a_graph(events[0], events[1]);
    share_native_handles(events[0]);
    weft_event_destroy(events[0]);
    weft_event_destroy(events[1]);
    OK(weft_free(queue, numbers));
}
