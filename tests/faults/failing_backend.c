#include "faults/failing_backend.h"

#include "core/backend.h"

static const weft_backend *real;
static weft_backend failing;
static _Atomic int64_t calls_until_failure;

/* Every slot that can fail on an open device. */
#define SLOTS(X)                                                                                          \
    X(allocate, (weft_device * device, weft_memory_kind kind, size_t bytes, void **pointer),              \
      (device, kind, bytes, pointer))                                                                     \
    X(prepare, (weft_device * device, weft_program * program), (device, program))                         \
    X(queue_create, (weft_queue * queue), (queue))                                                        \
    X(queue_wait, (weft_queue * queue), (queue))                                                          \
    X(queue_query, (weft_queue * queue, bool *answer), (queue, answer))                                   \
    X(launch, (weft_queue * queue, const weft_launch_command *command), (queue, command))                 \
    X(copy, (weft_queue * queue, const weft_copy_command *command), (queue, command))                     \
    X(fill, (weft_queue * queue, const weft_fill_command *command), (queue, command))                     \
    X(call_host, (weft_queue * queue, const weft_host_command *command), (queue, command))                \
    X(reserve_host_calls, (weft_queue * queue), (queue))                                                  \
    X(signal_create, (weft_signal * signal), (signal))                                                    \
    X(signal_record, (weft_queue * queue, weft_signal * signal), (queue, signal))                         \
    X(signal_query, (weft_signal * signal, bool *answer), (signal, answer))                               \
    X(signal_wait, (weft_signal * signal), (signal))                                                      \
    X(signal_elapsed, (weft_signal * start, weft_signal * stop, double *seconds), (start, stop, seconds)) \
    X(wait_signal, (weft_queue * queue, weft_signal * signal), (queue, signal))                           \
    X(wait_foreign_signal, (weft_queue * queue, weft_signal * signal), (queue, signal))                   \
    X(graph_build, (weft_native_graph * graph), (graph))                                                  \
    X(graph_update, (weft_native_graph * graph, weft_node node), (graph, node))                           \
    X(graph_launch, (weft_queue * queue, weft_native_graph * graph), (queue, graph))

#define DEFINE_SLOT(slot, parameters, arguments)                            \
    static weft_status fail_##slot parameters {                             \
        if (atomic_fetch_sub(&calls_until_failure, 1) == 1)                 \
            return weft_fail(WEFT_ERROR_DEVICE, #slot " was made to fail"); \
        return real->slot arguments;                                        \
    }
SLOTS(DEFINE_SLOT)

void failing_backend_insert(weft_device *device, uint64_t nth) {
    if (device->backend != &failing)
        real = device->backend;
    failing = *real;
#define REPLACE_SLOT(slot, parameters, arguments) failing.slot = real->slot ? fail_##slot : NULL;
    SLOTS(REPLACE_SLOT)
    calls_until_failure = (int64_t)nth;
    device->backend = &failing;
}

void failing_backend_remove(weft_device *device) {
    device->backend = real;
}

bool failing_backend_is_pending(void) {
    return calls_until_failure > 0;
}
