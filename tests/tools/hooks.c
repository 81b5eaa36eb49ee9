/* What a registered tool hears. */
#include "count.h"
#include "harness/test.h"
#include "support/clock.h"

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <weft/weft.h>

typedef struct listener {
    uint32_t number;
    uint64_t token;
    pthread_mutex_t lock;
    char calls[1024], times[1024];
    uint64_t first_start, last_stop;
    atomic_int started, stopped, shares, faults;
} listener;

/* Tools cannot be removed, so each test has its own. */
static listener listeners[WEFT_MAX_TOOLS];
static size_t listener_count;
static _Thread_local int starts[WEFT_MAX_TOOLS], open_shares[WEFT_MAX_TOOLS];

__attribute__((format(printf, 3, 4))) static void append(listener *self, char *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&self->lock);
    vsnprintf(log + strlen(log), sizeof self->calls - strlen(log), format, arguments);
    pthread_mutex_unlock(&self->lock);
    va_end(arguments);
}

static void thread_start(void *context) {
    listener *self = context;
    self->started++;
    self->faults += starts[self - listeners]++ != 0;
}

static void thread_stop(void *context) {
    listener *self = context;
    self->stopped++;
    self->faults += starts[self - listeners] != 1;
}

static void share_begin(void *context, const weft_share *share) {
    listener *self = context;
    self->faults += starts[self - listeners] != 1 || open_shares[self - listeners]++ != 0 ||
                    strcmp(share->name, "count_blocks") != 0;
}

static void share_end(void *context, const weft_share *share) {
    listener *self = context;
    self->faults += --open_shares[self - listeners] != 0 || share->id == 0;
    self->shares++;
}

static uint64_t begin(void *context, const weft_activity *activity) {
    listener *self = context;
    const char *name = activity->kind == WEFT_ACTIVITY_WAIT ? "wait" : activity->name;
    append(self, self->calls, "(%s %" PRIu64 "%s%s", name, activity->count, activity->graph ? " in " : "",
           activity->graph ? activity->graph : "");
    return self->token;
}

static void end(void *context, const weft_activity *activity, weft_status status) {
    (void)activity;
    append(context, ((listener *)context)->calls, status == WEFT_OK ? ")" : " failed)");
}

static void timed(void *context, const weft_activity *activity, uint64_t token, uint64_t start,
                  uint64_t stop) {
    listener *self = context;
    append(self, self->times, "%s%s%s:%" PRIu64 " ", activity->graph ? activity->graph : "",
           activity->graph ? "/" : "", activity->name, token);
    self->first_start = self->first_start ? self->first_start : start;
    self->last_stop = stop;
    self->faults += stop < start;
}

static void allocated(void *context, const weft_allocation *block) {
    append(context, ((listener *)context)->calls, "+%s:%s:%" PRIu64 "%s ", block->resource, block->label,
           block->bytes, block->is_from_driver && block->is_for_resource ? "!" : "");
}

static void freed(void *context, const weft_allocation *block) {
    append(context, ((listener *)context)->calls, "-%s ", block->resource);
}

static void region_push(void *context, const char *name) {
    append(context, ((listener *)context)->calls, "[%s", name);
}

static void region_pop(void *context) {
    append(context, ((listener *)context)->calls, "]");
}

static void mistake(void *context, const char *message) {
    append(context, ((listener *)context)->calls, "%s", strstr(message, "popped") ? "?" : "");
}

static listener *listen(uint64_t token) {
    listener *self = &listeners[listener_count++];
    self->token = token;
    pthread_mutex_init(&self->lock, NULL);
    weft_tool tool = {
        sizeof tool, WEFT_TOOL_VERSION, self,  thread_start, thread_stop, share_begin, share_end, begin, end,
        timed,       allocated,         freed, region_push,  region_pop,  mistake,     NULL};
    assert_ok(weft_tool_register(&tool, &self->number));
    return self;
}

static void expect_heard(listener *self, const char *calls, const char *times) {
    assert_ok(weft_tool_set_paused(self->number, true));
    assert_string_equal(self->calls, calls);
    assert_string_equal(self->times, times);
    assert_int_equal(self->faults, 0);
}

typedef struct buffers {
    void *on_device, *pinned;
} buffers;

static void queue_work(weft_queue *queue, buffers memory) {
    assert_ok(weft_fill(queue, memory.on_device, 0, 4));
    assert_ok(WEFT_LAUNCH(queue, count_blocks, weft_blocks(3), .total = memory.on_device));
    assert_ok(WEFT_LAUNCH(queue, count_blocks, weft_blocks(0), .total = memory.on_device));
    assert_ok(weft_copy(queue, memory.pinned, memory.on_device, 4));
}

static buffers warm_up(void) {
    buffers memory;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, 4, &memory.on_device));
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, 4, &memory.pinned));
    queue_work(test_queue, memory);
    assert_ok(weft_queue_wait(test_queue));
    *(uint32_t *)memory.pinned = 0;
    return memory;
}

static void expect_result(buffers memory) {
    assert_int_equal(*(uint32_t *)memory.pinned, 3);
    assert_ok(weft_free(test_queue, memory.on_device));
    assert_ok(weft_free(test_queue, memory.pinned));
}

TEST(two_tools_hear_of_commands_and_only_one_of_their_times) {
    buffers memory = warm_up();
    listener *timing = listen(7), *other = listen(0);
    uint64_t before = monotonic_nanoseconds();
    queue_work(test_queue, memory);
    assert_ok(weft_queue_wait(test_queue));
    expect_heard(timing, "(fill 4)(count_blocks 3)(copy 4)(wait 0)", "fill:7 count_blocks:7 copy:7 ");
    expect_heard(other, timing->calls, "");
    assert_in_range(timing->first_start, before, timing->last_stop);
    assert_in_range(timing->last_stop, before, monotonic_nanoseconds());
    expect_result(memory);
}

static void wait_for_post(void *semaphore) {
    struct timespec deadline = {time(NULL) + 60, 0};
    sem_timedwait(semaphore, &deadline);
}

TEST(timing_does_not_wait_for_the_queue) {
    if (test_device_is("serial"))
        skip_test("a serial queue is never busy");
    buffers memory = warm_up();
    weft_event *done = NULL;
    assert_ok(weft_event_create(test_device, NULL, &done));
    listener *tool = listen(1);
    sem_t gate;
    sem_init(&gate, 0, 0);
    assert_ok(weft_call_host(test_queue, wait_for_post, &gate));
    queue_work(test_queue, memory);
    assert_ok(weft_event_record(test_queue, done));
    bool was_timed_early = *tool->times;
    sem_post(&gate);
    assert_ok(weft_event_wait(done));
    assert_false(was_timed_early);
    expect_heard(tool, "(fill 4)(count_blocks 3)(copy 4)(wait 0)", "fill:1 count_blocks:1 copy:1 ");
    weft_event_destroy(done);
    expect_result(memory);
}

TEST(a_graph_shows_its_nodes_whether_timed_or_not) {
    for (uint64_t token = 0; token <= 5; token += 5) {
        buffers memory = warm_up();
        listener *tool = listen(token);
        weft_graph *graph = NULL;
        weft_queue *queue = NULL;
        assert_ok(weft_queue_create(
            test_device, &(weft_queue_options){.size = sizeof(weft_queue_options), .unordered = true},
            &queue));
        assert_ok(
            weft_graph_create(test_device, &(weft_graph_options){sizeof(weft_graph_options), "g"}, &graph));
        assert_ok(weft_graph_begin(test_queue, graph));
        queue_work(test_queue, memory);
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(queue, graph));
        weft_graph_destroy(graph);
        weft_queue_destroy(queue);
        expect_heard(tool, "(g 4(fill 4 in g)(count_blocks 3 in g)(copy 4 in g))",
                     token ? "g/fill:5 g/count_blocks:5 g/copy:5 " : "");
        expect_result(memory);
    }
}

TEST(each_layer_reports_the_blocks_that_the_tool_saw_allocated) {
    weft_resource *pool = NULL;
    void *early = NULL, *block = NULL;
    assert_ok(weft_pool_create(weft_driver_resource(test_device, WEFT_MEMORY_HOST), NULL, &pool));
    assert_ok(weft_resource_allocate(NULL, pool, 1, NULL, &early));
    listener *tool = listen(0);
    assert_ok(weft_resource_allocate(
        NULL, pool, 1000,
        &(weft_allocation_options){.size = sizeof(weft_allocation_options), .label = "hits"}, &block));
    assert_ok(weft_resource_free(NULL, pool, block));
    weft_resource_destroy(pool);
    expect_heard(tool, "+host driver:pool:1024! +pool:hits:1000 -pool -host driver ", "");
}

TEST(regions_reach_a_tool_in_pairs) {
    assert_ok(weft_region_push("before the tool"));
    listener *tool = listen(0);
    assert_ok(weft_region_push("a"));
    assert_ok(weft_tool_set_paused(tool->number, true));
    assert_ok(weft_region_push("paused"));
    assert_ok(weft_tool_set_paused(tool->number, false));
    assert_ok(weft_region_push("b"));
    for (int i = 0; i < 4; i++)
        assert_ok(weft_region_pop());
    assert_fails(weft_region_pop(), WEFT_ERROR_STATE, "none open");
    assert_fails(weft_region_push(NULL), WEFT_ERROR_ARGUMENT, "NULL");
    expect_heard(tool, "[a[b]]?", "");
    for (int i = 0; i < 1000; i++)
        assert_ok(weft_region_push("deep"));
    for (int i = 0; i < 1000; i++)
        assert_ok(weft_region_pop());
}

enum { CALLERS = 3, LAUNCHES = 20 };

static void *launch_often(void *queue) {
    static uint32_t totals[CALLERS];
    static atomic_int callers;
    uint32_t *total = &totals[callers++];
    for (int i = 0; i < LAUNCHES; i++)
        WEFT_LAUNCH(queue, count_blocks, weft_blocks(8), .total = total);
    weft_queue_wait(queue);
    return total;
}

TEST(each_thread_starts_and_stops_once_for_a_tool_that_came_late) {
    if (test_device_is("threads"))
        skip_test("this needs the threads device to itself");
    if (!test_device_is("serial"))
        skip_test("only CPU devices have shares");
    weft_device *pool = NULL;
    weft_queue *queues[CALLERS];
    pthread_t callers[CALLERS];
    assert_ok(weft_device_open("threads", &pool));
    weft_queue_options sleepy = {.size = sizeof sleepy, .wait = WEFT_WAIT_SLEEP};
    for (int i = 0; i < CALLERS; i++)
        assert_ok(weft_queue_create(i ? test_device : pool, &sleepy, &queues[i]));
    listener *tool = listen(0);
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, launch_often, queues[i]), 0);
    for (int i = 0; i < CALLERS; i++) {
        void *total = NULL;
        pthread_join(callers[i], &total);
        assert_int_equal(*(uint32_t *)total, 8 * LAUNCHES);
        weft_queue_destroy(queues[i]);
    }
    assert_int_equal(tool->stopped, CALLERS - 1);
    weft_device_close(pool);
    assert_ok(weft_tool_set_paused(tool->number, true));
    assert_true(tool->started >= CALLERS);
    assert_int_equal(tool->stopped, tool->started);
    assert_in_range(tool->shares, CALLERS * LAUNCHES, tool->started * LAUNCHES);
    assert_int_equal(tool->faults, 0);
}

TEST(bad_tools_are_refused) {
    weft_tool tool = {.size = sizeof tool, .version = WEFT_TOOL_VERSION + 1};
    assert_fails(weft_tool_register(NULL, NULL), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_tool_register(&tool, NULL), WEFT_ERROR_ARGUMENT, "version 2");
    assert_fails(weft_tool_load("no-such-tool.so", NULL), WEFT_ERROR_UNAVAILABLE, "no-such-tool.so");
    assert_fails(weft_tool_load("libm.so.6", NULL), WEFT_ERROR_UNAVAILABLE, "weft_tool_start");
    assert_fails(weft_tool_set_paused(WEFT_MAX_TOOLS, true), WEFT_ERROR_ARGUMENT, "no tool");

    weft_tool old = {.size = offsetof(weft_tool, thread_start), .version = WEFT_TOOL_VERSION, .begin = begin};
    for (size_t i = listener_count; i < WEFT_MAX_TOOLS; i++)
        assert_ok(weft_tool_register(&old, NULL));
    assert_ok(weft_queue_wait(test_queue));
    assert_fails(weft_tool_register(&old, NULL), WEFT_ERROR_RANGE, "15 tools");
}

TEST_MAIN(cmocka_unit_test(two_tools_hear_of_commands_and_only_one_of_their_times),
          cmocka_unit_test(timing_does_not_wait_for_the_queue),
          cmocka_unit_test(a_graph_shows_its_nodes_whether_timed_or_not),
          cmocka_unit_test(each_layer_reports_the_blocks_that_the_tool_saw_allocated),
          cmocka_unit_test(regions_reach_a_tool_in_pairs),
          cmocka_unit_test(each_thread_starts_and_stops_once_for_a_tool_that_came_late),
          cmocka_unit_test(bad_tools_are_refused))
