/* Letting go, without blocking, of what a graph's pending launches still need. */
#include "core/graph/graph.h"
#include "core/heap.h"

static void dispose(weft_device *device, void *native_state, weft_keepalive *keepalives) {
    if (native_state)
        device->backend->graph_destroy(device, native_state);
    for (weft_keepalive *next = NULL; keepalives; keepalives = next) {
        next = keepalives->next;
        keepalives->release(keepalives);
    }
}

static void leave_with_device(weft_device *device, weft_garbage *garbage) {
    garbage->next = atomic_load(&device->garbage);
    while (!atomic_compare_exchange_weak(&device->garbage, &garbage->next, garbage)) {
    }
}

void weft_device_collect_garbage(weft_device *device) {
    if (!atomic_load_explicit(&device->garbage, memory_order_relaxed))
        return;
    for (weft_garbage *garbage = atomic_exchange(&device->garbage, NULL), *next = NULL; garbage;
         garbage = next) {
        next = garbage->next;
        if (!weft_queue_poll(garbage->queue, garbage->position)) {
            leave_with_device(device, garbage);
            continue;
        }
        dispose(device, garbage->native_state, garbage->keepalives);
        weft_queue_release(garbage->queue);
        weft_heap_free(garbage);
    }
}

/* Takes `*spare` for the garbage if it needs any and that is not NULL; otherwise it allocates them. */
static weft_status retire(weft_graph *graph, void *native_state, weft_keepalive *keepalives,
                          weft_garbage **spare) {
    weft_device *device = graph->native.device;
    if (!native_state && !keepalives)
        return WEFT_OK;
    weft_device_collect_garbage(device);
    if (!graph->launch_queue || weft_queue_poll(graph->launch_queue, graph->launch_position)) {
        dispose(device, native_state, keepalives);
        return WEFT_OK;
    }
    weft_garbage *garbage = spare ? *spare : weft_heap_allocate(sizeof *garbage);
    if (!garbage)
        return WEFT_ERROR_MEMORY;
    if (spare)
        *spare = NULL;
    *garbage = (weft_garbage){NULL, graph->launch_queue, graph->launch_position, native_state, keepalives};
    weft_queue_retain(garbage->queue);
    leave_with_device(device, garbage);
    return WEFT_OK;
}

void weft_graph_retire_keepalives(weft_graph *graph) {
    /* For lack of memory they may have to go with the next ones. */
    if (retire(graph, NULL, graph->replaced_keepalives, NULL) != WEFT_OK) {
        weft_keepalive **end = &graph->keepalives;
        while (*end)
            end = &(*end)->next;
        *end = graph->replaced_keepalives;
    }
    graph->replaced_keepalives = NULL;
}

weft_status weft_graph_retire_native(weft_graph *graph) {
    WEFT_TRY(retire(graph, graph->native.state, NULL, NULL));
    graph->native.state = NULL;
    return WEFT_OK;
}

void weft_graph_retire_all(weft_graph *graph) {
    retire(graph, graph->native.state, graph->keepalives, &graph->last_garbage);
    weft_heap_free(graph->last_garbage);
}
