/* Letting go, without blocking, of what a graph's pending launches still need. */
#include "core/graph.h"
#include "core/heap.h"

static void dispose(weft_device *device, void *native_state, weft_hold *holds) {
    if (native_state)
        device->backend->graph_destroy(device, native_state);
    for (weft_hold *next = NULL; holds; holds = next) {
        next = holds->next;
        holds->release(holds);
    }
}

static void leave_with_device(weft_device *device, weft_remains *remains) {
    remains->next = atomic_load(&device->remains);
    while (!atomic_compare_exchange_weak(&device->remains, &remains->next, remains)) {
    }
}

void weft_device_release_holds(weft_device *device) {
    if (!atomic_load_explicit(&device->remains, memory_order_relaxed))
        return;
    for (weft_remains *remains = atomic_exchange(&device->remains, NULL), *next = NULL; remains;
         remains = next) {
        next = remains->next;
        if (!weft_queue_poll(remains->queue, remains->mark)) {
            leave_with_device(device, remains);
            continue;
        }
        dispose(device, remains->native_state, remains->holds);
        weft_queue_release(remains->queue);
        weft_heap_free(remains);
    }
}

/* Takes `*spare` for the remains if it needs any and that is not NULL; otherwise it allocates them. */
static weft_status retire(weft_graph *graph, void *native_state, weft_hold *holds, weft_remains **spare) {
    weft_device *device = graph->native.device;
    if (!native_state && !holds)
        return WEFT_OK;
    weft_device_release_holds(device);
    if (!graph->launch_queue || weft_queue_poll(graph->launch_queue, graph->launch_mark)) {
        dispose(device, native_state, holds);
        return WEFT_OK;
    }
    weft_remains *remains = spare ? *spare : weft_heap_allocate(sizeof *remains);
    if (!remains)
        return WEFT_ERROR_MEMORY;
    if (spare)
        *spare = NULL;
    *remains = (weft_remains){NULL, graph->launch_queue, graph->launch_mark, native_state, holds};
    weft_queue_retain(remains->queue);
    leave_with_device(device, remains);
    return WEFT_OK;
}

void weft_graph_retire_holds(weft_graph *graph) {
    /* For lack of memory they may have to go with the next ones. */
    if (retire(graph, NULL, graph->replaced_holds, NULL) != WEFT_OK) {
        weft_hold **end = &graph->holds;
        while (*end)
            end = &(*end)->next;
        *end = graph->replaced_holds;
    }
    graph->replaced_holds = NULL;
}

weft_status weft_graph_retire_native(weft_graph *graph) {
    WEFT_TRY(retire(graph, graph->native.state, NULL, NULL));
    graph->native.state = NULL;
    return WEFT_OK;
}

void weft_graph_retire_all(weft_graph *graph) {
    retire(graph, graph->native.state, graph->holds, &graph->last_remains);
    weft_heap_free(graph->last_remains);
}
