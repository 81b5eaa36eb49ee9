/* Fails each allocation, each start of a thread and each call of the back end in turn. */
#include "faults/failing_backend.h"
#include "faults/own_device.h"
#include "faults/scenario.h"

#include "core/heap.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <weft/memory.h>
#include <weft/tool.h>

/* The scenario has more of either than this, so a sweep that ends sooner has not been injecting. */
enum { FEWEST_FAULTS = 10 };

/* A GPU takes long to open, so it stays open through a sweep, and its leaks show at the end. */
static weft_device *hold_if_slow_to_open(void) {
    weft_device *device = test_open_or_skip(test_device_name);
    if (test_device_is("cuda") || test_device_is("opencl"))
        return device;
    weft_device_close(device);
    return NULL;
}

static void check_no_blocks_are_live(weft_device *device) {
    for (int kind = WEFT_MEMORY_DEVICE; kind <= WEFT_MEMORY_MANAGED; kind++)
        assert_ok(weft_resource_check_leaks(weft_default_pool(device, (weft_memory_kind)kind)));
}

/* These return whether the fault struck, and count the failures that it caused. */
static bool run_until_injected(int *failures) {
    weft_device *device = NULL;
    weft_status status = weft_device_open(test_device_name, &device);
    if (status != WEFT_OK) {
        scenario_check_failure(status);
        assert_ok(weft_device_open(test_device_name, &device));
    }
    /* The other back ends allocate for each command, so a graph's replay can stop halfway. */
    *failures += scenario_run(device, !test_device_is("check") && !test_device_is("opencl"));
    const bool has_struck = !weft_injection_is_pending();
    weft_inject_failure(0);
    check_no_blocks_are_live(device);
    weft_device_close(device);
    return has_struck;
}

static bool run_with_failed_allocation(uint64_t nth, int *failures) {
    weft_inject_failure(nth);
    return run_until_injected(failures);
}

/* A pool tries twice, so only a shortage that lasts makes its allocations fail. */
static bool run_with_shortage(uint64_t nth, int *failures) {
    weft_inject_shortage(nth);
    return run_until_injected(failures);
}

static bool run_with_failed_call(uint64_t nth, int *failures) {
    weft_device *device = test_open_or_skip(test_device_name);
    failing_backend_insert(device, nth);
    *failures += scenario_run(device, false);
    failing_backend_remove(device);
    check_no_blocks_are_live(device);
    weft_device_close(device);
    return !failing_backend_is_pending();
}

static void sweep(bool (*run)(uint64_t nth, int *failures)) {
    int failures = 0;
    /* What lasts as long as the process, such as a driver's list of devices, is made in this first run. */
    run_with_failed_call(0, &failures);
    const int64_t live = weft_heap_live_count();
    weft_device *held = hold_if_slow_to_open();
    /* The check device takes long over each run, and shares the core's part with the others. */
    const uint64_t stride = test_device_is("check") && !getenv("WEFT_TEST_LONG") ? 7 : 1;
    uint64_t nth = 1;
    for (; run(nth, &failures); nth += stride)
        if (!held && weft_heap_live_count() != live)
            fail_msg("fault %d leaked %d blocks", (int)nth, (int)(weft_heap_live_count() - live));
    weft_device_close(held);
    assert_int_equal(weft_heap_live_count(), live);
    print_message("%d faults, of which %d came back as a status\n", (int)((nth - 1) / stride), failures);
    assert_true(failures >= FEWEST_FAULTS);
}

TEST(every_allocation_and_thread_may_fail) {
    sweep(run_with_failed_allocation);
}

TEST(memory_may_run_out_anywhere) {
    sweep(run_with_shortage);
}

TEST(every_call_of_the_back_end_may_fail) {
    sweep(run_with_failed_call);
}

static _Atomic int open_activities, timed_activities;

static uint64_t begin_activity(void *context, const weft_activity *activity) {
    (void)context;
    (void)activity;
    open_activities++;
    return 1;
}

static void end_activity(void *context, const weft_activity *activity, weft_status status) {
    (void)context;
    (void)activity;
    (void)status;
    open_activities--;
}

static void take_time(void *context, const weft_activity *activity, uint64_t token, uint64_t start,
                      uint64_t stop) {
    (void)context;
    (void)activity;
    timed_activities += token == 1 && start <= stop;
}

/* Last, since a tool stays for the rest of the process. */
TEST(both_may_fail_while_a_tool_times_everything) {
    const weft_tool tool = {sizeof tool, WEFT_TOOL_VERSION, .begin = begin_activity, .end = end_activity,
                            .timed = take_time};
    assert_ok(weft_tool_register(&tool, NULL));
    sweep(run_with_failed_allocation);
    sweep(run_with_failed_call);
    assert_int_equal(open_activities, 0);
    assert_true(timed_activities > 0);
}

TEST_MAIN_OWN_DEVICE(cmocka_unit_test(every_allocation_and_thread_may_fail),
                     cmocka_unit_test(memory_may_run_out_anywhere),
                     cmocka_unit_test(every_call_of_the_back_end_may_fail),
                     cmocka_unit_test(both_may_fail_while_a_tool_times_everything))
