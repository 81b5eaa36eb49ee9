#include "faults/scenario.h"

#include "core/error.h"
#include "core/heap.h"
#include "events/helpers.h"

#include <string.h>
#include <weft/algorithms.h>

enum { ROWS = 40, GRAPH_LAUNCHES = 2, BINS = 4 };

#define LISTS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, key)             \
    COLUMN(float, weight)             \
    JAGGED(uint32_t, items)
WEFT_TABLE(lists, LISTS, WEFT_SOA);
WEFT_TABLE(packed_lists, LISTS, WEFT_AOS);

typedef struct results {
    uint32_t sum, launches, host_calls, total, bins[BINS];
    uint64_t selected;
} results;

typedef struct scenario {
    weft_device *device;
    weft_queue *queue, *side;
    weft_event *event;
    weft_stopwatch *stopwatch;
    weft_graph *graph;
    weft_table *on_device, *on_host, *lists, *packed_lists;
    void *numbers;
    results *results;
} scenario;

static weft_status create_queue(scenario *s) {
    return weft_queue_create(s->device, NULL, &s->queue);
}

static weft_status create_side_queue(scenario *s) {
    weft_queue_options options = {sizeof options, .unordered = true, .wait = WEFT_WAIT_SLEEP};
    return weft_queue_create(s->device, &options, &s->side);
}

static weft_status create_event(scenario *s) {
    return weft_event_create(s->device, &(weft_event_options){sizeof(weft_event_options), .timed = true},
                             &s->event);
}

static weft_status create_stopwatch(scenario *s) {
    return weft_stopwatch_create(s->queue, &s->stopwatch);
}

static weft_status create_graph(scenario *s) {
    return weft_graph_create(s->device, NULL, &s->graph);
}

static weft_status create_device_table(scenario *s) {
    weft_table_options options = {sizeof options, .capacity = ROWS / 2};
    return weft_table_create(s->queue, &samples_schema, &options, &s->on_device);
}

static weft_status create_host_table(scenario *s) {
    weft_table_options options = {sizeof options, .memory = WEFT_MEMORY_PINNED, .capacity = ROWS};
    return weft_table_create(s->queue, &samples_schema, &options, &s->on_host);
}

static weft_status allocate_results(scenario *s) {
    void *memory = NULL;
    WEFT_TRY(weft_allocate(s->queue, WEFT_MEMORY_PINNED, sizeof(results), &memory));
    s->results = memset(memory, 0, sizeof(results));
    return WEFT_OK;
}

static weft_status add_rows(weft_queue *queue, void *table) {
    return WEFT_LAUNCH(queue, add_samples, weft_cover(ROWS), .samples = samples_view_of(table),
                       .count = ROWS);
}

static weft_status fill_and_grow_table(scenario *s) {
    return weft_table_run_until_fits(s->queue, &s->on_device, 1, add_rows, s->on_device);
}

static void count_call(void *calls) {
    ++*(uint32_t *)calls;
}

static weft_status record_commands(scenario *s) {
    weft_span values;
    WEFT_TRY(weft_table_span(s->on_device, "value", &values));
    WEFT_TRY(WEFT_LAUNCH(s->queue, add_late, weft_blocks(1), .target = &s->results->launches, .amount = 1));
    WEFT_TRY(weft_event_record(s->queue, s->event));
    WEFT_TRY(weft_queue_wait_event(s->side, s->event));
    WEFT_TRY(weft_reduce(s->side, WEFT_REDUCE_SUM, values, &s->results->sum));
    WEFT_TRY(weft_call_host(s->queue, count_call, &s->results->host_calls));
    return weft_queue_follow(s->queue, s->side);
}

static weft_status record_graph(scenario *s) {
    WEFT_TRY(weft_graph_begin(s->queue, s->graph));
    weft_status status = record_commands(s);
    WEFT_TRY(weft_graph_end(s->graph));
    return status;
}

static weft_status launch_graph(scenario *s) {
    return weft_graph_launch(s->queue, s->graph);
}

static weft_status update_graph(scenario *s) {
    const uint32_t delay = 1;
    return weft_graph_set_argument(s->graph, 0, "delay", &delay, sizeof delay);
}

static weft_status start_stopwatch(scenario *s) {
    return weft_stopwatch_start(s->stopwatch);
}

static weft_status sort_table(scenario *s) {
    /* A sort in place that a failing device stops halfway has lost its input. */
    WEFT_TRY(weft_table_clear(s->queue, s->on_device));
    WEFT_TRY(add_rows(s->queue, s->on_device));
    weft_sort_options options = {sizeof options, .descending = true, .key_bits = 6};
    return weft_table_sort(s->queue, s->on_device, "value", &options);
}

static weft_status stop_stopwatch(scenario *s) {
    return weft_stopwatch_stop(s->stopwatch);
}

/* Enough for several blocks, and so for scratch, where that does not take too long. */
static uint32_t number_count(void) {
    return test_device_is("check") ? 64 : 20000;
}

static weft_status allocate_numbers(scenario *s) {
    return weft_allocate(s->queue, WEFT_MEMORY_DEVICE, number_count() * sizeof(uint32_t), &s->numbers);
}

static weft_status run_algorithms(scenario *s) {
    const weft_span numbers = weft_array(s->numbers, WEFT_TYPE_UINT32, number_count());
    const uint32_t one = 1, half = number_count() / 2;
    WEFT_TRY(weft_fill_span(s->queue, numbers, &one, sizeof one));
    WEFT_TRY(weft_exclusive_scan(s->queue, numbers, numbers, &s->results->total));
    WEFT_TRY(weft_histogram(s->queue, weft_array(s->results->bins, WEFT_TYPE_UINT32, BINS), numbers, 0,
                            number_count()));
    return weft_select(s->queue, numbers, numbers, (weft_condition){numbers, WEFT_LESS, &half},
                       &s->results->selected);
}

static weft_status create_lists(scenario *s) {
    weft_table_options options = {sizeof options, .capacity = 3, .value_capacity = 9};
    return weft_table_create(s->queue, &lists_schema, &options, &s->lists);
}

static weft_status create_packed_lists(scenario *s) {
    weft_table_options options = {sizeof options, .memory = WEFT_MEMORY_HOST, .capacity = 5,
                                  .value_capacity = 20};
    return weft_table_create(s->queue, &packed_lists_schema, &options, &s->packed_lists);
}

static weft_status copy_between_layouts(scenario *s) {
    WEFT_TRY(weft_table_set_rooms(s->queue, s->lists, "items", (const uint32_t[]){4, 0, 2}, 3));
    return weft_table_copy(s->queue, s->packed_lists, s->lists);
}

static weft_status download(scenario *s) {
    WEFT_TRY(weft_queue_barrier(s->queue, NULL, 0, s->event));
    WEFT_TRY(weft_queue_wait_event(s->side, s->event));
    return weft_table_copy(s->side, s->on_host, s->on_device);
}

static weft_status finish(scenario *s) {
    weft_stopwatch_reading reading;
    bool is_idle = false;
    WEFT_TRY(weft_queue_wait(s->side));
    WEFT_TRY(weft_event_wait(s->event));
    WEFT_TRY(weft_stopwatch_read(s->stopwatch, &reading));
    return weft_queue_is_idle(s->queue, &is_idle);
}

static weft_status (*const steps[])(scenario *) = {
    create_queue,        create_side_queue,    create_event,      create_stopwatch,
    create_graph,        create_device_table,  create_host_table, allocate_results,
    fill_and_grow_table, record_graph,         launch_graph,      record_graph,
    update_graph,        launch_graph,         start_stopwatch,   sort_table,
    stop_stopwatch,      allocate_numbers,     run_algorithms,    create_lists,
    create_packed_lists, copy_between_layouts, download,          finish,
};

void scenario_check_failure(weft_status status) {
    if (status != WEFT_ERROR_MEMORY && status != WEFT_ERROR_SYSTEM && status != WEFT_ERROR_DEVICE)
        fail_msg("a fault gave %s: %s", weft_status_name(status), weft_error_message());
    assert_true(strlen(weft_error_message()) > 0);
    if (!weft_injection_is_pending())
        weft_inject_failure(0);
}

static void check_results(const scenario *s, bool refusals_are_whole) {
    assert_int_equal(s->results->sum, ROWS * (ROWS - 1) / 2);
    assert_in_range(s->results->launches, GRAPH_LAUNCHES, GRAPH_LAUNCHES + !refusals_are_whole);
    assert_in_range(s->results->host_calls, GRAPH_LAUNCHES, GRAPH_LAUNCHES + !refusals_are_whole);
    assert_int_equal(s->results->total, number_count());
    assert_int_equal(s->results->selected, number_count() / 2);
    assert_int_equal(s->results->bins[BINS - 1], number_count() / BINS);
    assert_int_equal(weft_rows(packed_lists_view_of(s->packed_lists)), 3);
    for (uint32_t i = 0; i < ROWS; i++) {
        samples_row row;
        assert_ok(samples_get(s->on_host, i, &row));
        assert_int_equal(row.value, ROWS - 1 - i);
    }
}

/* The check device allocates while a kernel runs. To it, lack of memory then is a fault, and that stays. */
static bool is_fault_of_check(weft_status status) {
    return status == WEFT_ERROR_DEVICE && strstr(weft_error_message(), "check device has no memory");
}

/* Returns whether it got to the end. */
static bool take_steps(scenario *s, bool *has_failed) {
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        weft_error_set("%s", "");
        weft_status status = steps[i](s);
        if (status == WEFT_OK)
            continue;
        scenario_check_failure(status);
        if (is_fault_of_check(status))
            return false;
        if (*has_failed || steps[i](s) != WEFT_OK)
            fail_msg("one fault caused a second failure, in step %zu: %s", i, weft_error_message());
        *has_failed = true;
    }
    return true;
}

bool scenario_run(weft_device *device, bool refusals_are_whole) {
    scenario s = {.device = device};
    bool has_failed = false;
    if (take_steps(&s, &has_failed))
        check_results(&s, refusals_are_whole);
    weft_table_destroy(s.queue, s.on_host);
    weft_table_destroy(s.side, s.on_device);
    weft_table_destroy(s.queue, s.lists);
    weft_table_destroy(s.queue, s.packed_lists);
    assert_ok(weft_free(s.queue, s.results));
    assert_ok(weft_free(s.queue, s.numbers));
    weft_graph_destroy(s.graph);
    weft_stopwatch_destroy(s.stopwatch);
    weft_event_destroy(s.event);
    weft_queue_destroy(s.side);
    weft_queue_destroy(s.queue);
    return has_failed;
}
