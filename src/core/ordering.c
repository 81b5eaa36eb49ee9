/* The public ways to order work: records, waits and barriers. */
#include "core/event.h"
#include "core/graph/graph.h"
#include "core/progress.h"
#include "core/thread.h"
#include "core/tool/tool.h"
#include "core/unordered.h"

/* Three centuries, and the most that a count of nanoseconds can safely hold. */
#define ENDLESS_SECONDS 1e10

static weft_status record(weft_queue *queue, weft_event *event) {
    if (queue->branch)
        return weft_branch_record(queue->branch, event);
    WEFT_TRY(weft_event_record_now(queue, event));
    if (atomic_load_explicit(&event->recording, memory_order_relaxed))
        atomic_store(&event->recording, NULL);
    return WEFT_OK;
}

weft_status weft_event_record(weft_queue *queue, weft_event *event) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(event);
    WEFT_TRY(weft_device_check_usable(queue->device));
    WEFT_TRY(weft_event_check_device(event, queue->device));
    return record(queue, event);
}

static weft_status wait_for_event(weft_queue *queue, weft_event *event) {
    weft_node node = 0;
    weft_graph *graph = weft_event_find_recording(event, queue, &node);
    if (graph)
        return weft_graph_add_edge(graph, queue, node);
    if (queue->branch)
        return weft_branch_add(queue->branch, &(weft_command){WEFT_COMMAND_WAIT, .event = {event, NULL}});
    return weft_queue_wait_now(queue, event);
}

static weft_status check_barrier(const weft_queue *queue, weft_event *const *events, size_t count,
                                 const weft_event *done) {
    WEFT_TRY(weft_device_check_usable(queue->device));
    if (count > PTRDIFF_MAX / sizeof *events)
        return weft_fail(WEFT_ERROR_RANGE, "a barrier cannot have %zu events", count);
    for (size_t i = 0; i < count; i++) {
        if (!events || !events[i])
            return weft_fail(WEFT_ERROR_ARGUMENT, "event %zu of the %zu in a barrier is NULL", i, count);
        WEFT_TRY(weft_device_check_usable(events[i]->device));
    }
    return done ? weft_event_check_device(done, queue->device) : WEFT_OK;
}

weft_status weft_queue_barrier(weft_queue *queue, weft_event *const *events, size_t count, weft_event *done) {
    WEFT_REQUIRE(queue);
    WEFT_TRY(check_barrier(queue, events, count, done));
    weft_queue_answer_polls(queue);
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(wait_for_event(queue, events[i]));
    if (done)
        return record(queue, done);
    return queue->branch ? WEFT_OK : weft_unordered_join(queue);
}

weft_status weft_queue_wait_event(weft_queue *queue, weft_event *event) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(event);
    return weft_queue_barrier(queue, &event, 1, NULL);
}

weft_status weft_queue_follow(weft_queue *queue, weft_queue *leader) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(leader);
    WEFT_TRY(weft_device_check_usable(queue->device));
    WEFT_TRY(weft_device_check_usable(leader->device));
    if (leader->branch)
        return weft_branch_lead(leader->branch, queue);
    WEFT_TRY(weft_queue_refuse_recording(queue, "following a queue that is outside the graph"));
    WEFT_TRY(weft_event_record_now(leader, leader->marker));
    WEFT_TRY(weft_queue_wait_now(queue, leader->marker));
    return weft_unordered_join(queue);
}

static weft_status check_host_may_ask(weft_event *event) {
    WEFT_TRY(weft_device_check_usable(event->device));
    weft_node node = 0;
    const weft_graph *graph = weft_event_find_recording(event, NULL, &node);
    if (graph)
        return weft_fail(WEFT_ERROR_STATE,
                         "'%s' was recorded into the graph '%s', which is still being recorded", event->label,
                         graph->label);
    return WEFT_OK;
}

static weft_status wait_on_host(weft_event *event, uint64_t nanoseconds, bool *is_complete) {
    WEFT_TRY(check_host_may_ask(event));
    if (nanoseconds)
        WEFT_TRY(weft_check_may_block());
    weft_signal *signal = weft_event_retain_signal(event);
    *is_complete = true;
    weft_status status = nanoseconds == WEFT_FOREVER ? weft_signal_wait(signal)
                         : nanoseconds               ? weft_signal_poll_for(signal, nanoseconds, is_complete)
                                                     : weft_signal_query(signal, is_complete);
    weft_signal_release(signal);
    WEFT_TRY(weft_device_check_fault(event->device));
    return status;
}

static weft_status wait_observed(weft_event *event, uint64_t nanoseconds, bool *is_complete) {
    if (!weft_tools_are_active())
        return wait_on_host(event, nanoseconds, is_complete);
    weft_observation seen;
    weft_observe_wait_begin(&seen, event->device, NULL, event->label);
    return weft_observe_wait_end(&seen, wait_on_host(event, nanoseconds, is_complete));
}

weft_status weft_event_is_complete(weft_event *event, bool *is_complete) {
    WEFT_REQUIRE(event);
    WEFT_REQUIRE(is_complete);
    return wait_on_host(event, 0, is_complete);
}

weft_status weft_event_wait(weft_event *event) {
    WEFT_REQUIRE(event);
    bool is_complete = false;
    return wait_observed(event, WEFT_FOREVER, &is_complete);
}

weft_status weft_event_wait_for(weft_event *event, double seconds) {
    WEFT_REQUIRE(event);
    if (!(seconds >= 0))
        return weft_fail(WEFT_ERROR_ARGUMENT, "a time-out cannot be %g seconds", seconds);
    bool is_complete = false;
    WEFT_TRY(wait_observed(event, seconds < ENDLESS_SECONDS ? (uint64_t)(seconds * 1e9) : WEFT_FOREVER,
                           &is_complete));
    if (!is_complete)
        return weft_fail(WEFT_ERROR_TIMEOUT, "'%s' was not complete after %g seconds", event->label, seconds);
    return WEFT_OK;
}

static weft_status check_has_time(const weft_event *event, weft_signal *signal, const char *role) {
    bool is_complete = false;
    WEFT_TRY(weft_signal_query(signal, &is_complete));
    const char *flaw = !signal->is_timed ? "is not timed: create it with .timed = true"
                       : !signal->queue  ? "was never recorded"
                       : !is_complete    ? "is not complete: wait for it first"
                                         : NULL;
    return flaw ? weft_fail(WEFT_ERROR_STATE, "the %s event '%s' %s", role, event->label, flaw) : WEFT_OK;
}

weft_status weft_event_elapsed(weft_event *start, weft_event *stop, double *seconds) {
    WEFT_REQUIRE(start);
    WEFT_REQUIRE(stop);
    WEFT_REQUIRE(seconds);
    WEFT_TRY(check_host_may_ask(start));
    WEFT_TRY(check_host_may_ask(stop));
    if (start->device != stop->device)
        return weft_fail(WEFT_ERROR_ARGUMENT, "events of the devices '%s' and '%s' have no common clock",
                         start->device->info.name, stop->device->info.name);
    weft_signal *first = weft_event_retain_signal(start), *last = weft_event_retain_signal(stop);
    weft_status status = check_has_time(start, first, "start");
    if (status == WEFT_OK)
        status = check_has_time(stop, last, "stop");
    if (status == WEFT_OK)
        status = weft_signal_elapsed(first, last, seconds);
    weft_signal_release(first);
    weft_signal_release(last);
    return status;
}
