/* A fault on a device comes back at every later wait, until the device has been closed. */
#include "events/helpers.h"
#include "faults/own_device.h"

TEST(a_failed_assertion_stays_and_reaches_those_who_waited) {
    test_device = test_open_or_skip(test_device_name);
    weft_queue *queue = new_queue(), *follower = new_queue_on(other_device_name());
    weft_queue *bystander = new_queue_on(other_device_name());
    weft_event *event = new_event();
    weft_graph *graph = new_graph();
    bool answer = false;
    assert_ok(weft_graph_begin(queue, graph));
    assert_ok(WEFT_LAUNCH(queue, insist_on_even, weft_blocks(3), .value = 1));
    assert_ok(weft_graph_end(graph));
    assert_ok(WEFT_LAUNCH(queue, insist_on_even, weft_blocks(3), .value = 2));
    assert_ok(weft_queue_wait(queue));

    assert_ok(weft_graph_launch(queue, graph));
    assert_ok(weft_event_record(queue, event));
    assert_ok(weft_queue_wait_event(follower, event));
    assert_fails(weft_event_wait(event), WEFT_ERROR_DEVICE, "arg.value % 2 == 0");
    assert_fails(weft_queue_wait(queue), WEFT_ERROR_DEVICE, "events.kernel.c");
    assert_fails(weft_queue_is_idle(queue, &answer), WEFT_ERROR_DEVICE, "assertion");
    assert_fails(weft_event_is_complete(event, &answer), WEFT_ERROR_DEVICE, "assertion");
    assert_fails(weft_queue_wait(follower), WEFT_ERROR_DEVICE, "assertion");
    assert_ok(weft_queue_wait(bystander));
    weft_graph_destroy(graph);
    weft_event_destroy(event);
    weft_queue_destroy(queue);
    weft_queue_destroy(follower);
    weft_queue_destroy(bystander);
    weft_device_close(test_device);

    queue = new_queue_on(test_device_name);
    assert_ok(WEFT_LAUNCH(queue, insist_on_even, weft_blocks(3), .value = 2));
    assert_ok(weft_queue_wait(queue));
    weft_queue_destroy(queue);
}

TEST_MAIN_OWN_DEVICE(cmocka_unit_test(a_failed_assertion_stays_and_reaches_those_who_waited))
