/* The storage of a graph's nodes. */
#include "core/event.h"
#include "core/graph/graph.h"
#include "core/heap.h"

#include <string.h>

enum { FIRST_CAPACITY = 16, MAX_NODE_COUNT = 1 << 30 };

weft_status weft_graph_check_ready(const weft_graph *graph) {
    WEFT_TRY(weft_device_check_usable(graph->native.device));
    if (graph->phase == WEFT_GRAPH_READY)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_STATE, "the graph '%s' %s", graph->label,
                     graph->phase == WEFT_GRAPH_BLANK ? "has not been recorded" : "is still being recorded");
}

weft_status weft_node_list_reserve(weft_node_list *list, uint64_t count) {
    if (count <= list->capacity)
        return WEFT_OK;
    uint32_t capacity = count < MAX_NODE_COUNT ? (uint32_t)count * 2 : (uint32_t)count;
    weft_node *nodes = weft_heap_resize(list->nodes, capacity, sizeof *nodes);
    if (!nodes)
        return WEFT_ERROR_MEMORY;
    list->nodes = nodes;
    list->capacity = capacity;
    return WEFT_OK;
}

static weft_status grow(weft_graph *graph) {
    if (graph->capacity >= MAX_NODE_COUNT)
        return weft_fail(WEFT_ERROR_RANGE, "the graph '%s' cannot have more than %d nodes", graph->label,
                         MAX_NODE_COUNT);
    weft_node old = graph->capacity, capacity = old ? old * 2 : FIRST_CAPACITY;
    weft_graph_node *nodes = weft_heap_resize(graph->native.nodes, capacity, sizeof *nodes);
    if (!nodes)
        return WEFT_ERROR_MEMORY;
    graph->native.nodes = nodes;
    weft_node_storage *storage = weft_heap_resize(graph->storage, capacity, sizeof *storage);
    if (!storage)
        return WEFT_ERROR_MEMORY;
    graph->storage = storage;
    memset(nodes + old, 0, (capacity - old) * sizeof *nodes);
    memset(storage + old, 0, (capacity - old) * sizeof *storage);
    graph->capacity = capacity;
    return WEFT_OK;
}

static weft_status reserve_arguments(weft_graph *graph, weft_node node, uint32_t bytes) {
    weft_node_storage *storage = &graph->storage[node];
    if (bytes <= storage->argument_capacity)
        return WEFT_OK;
    void *arguments = weft_heap_allocate_lines(bytes);
    if (!arguments)
        return WEFT_ERROR_MEMORY;
    weft_command *held = &graph->native.nodes[node].command;
    if (held->kind == WEFT_COMMAND_LAUNCH)
        held->launch.arguments = memcpy(arguments, storage->arguments, storage->argument_capacity);
    weft_heap_free(storage->arguments);
    storage->arguments = arguments;
    storage->argument_capacity = bytes;
    return WEFT_OK;
}

weft_status weft_graph_reserve(weft_graph *graph, weft_node node, const weft_command *command) {
    if (node == graph->capacity)
        WEFT_TRY(grow(graph));
    WEFT_TRY(weft_weak_ref_list_reserve_for(&graph->storage[node].tables, command));
    if (command->kind != WEFT_COMMAND_LAUNCH)
        return WEFT_OK;
    return reserve_arguments(graph, node, command->launch.program->kernel->argument_bytes);
}

/* Parameter by parameter if need be, since the padding between them may hold anything. */
static bool have_same_arguments(const weft_kernel *kernel, const char *left, const char *right) {
    if (memcmp(left, right, kernel->argument_bytes) == 0)
        return true;
    const weft_parameter *parameters = kernel->parameter_count ? kernel->parameters() : NULL;
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (memcmp(left + parameters[i].offset, right + parameters[i].offset, parameters[i].size) != 0)
            return false;
    return true;
}

static bool are_same(const weft_command *left, const weft_command *right) {
    if (left->kind != right->kind)
        return false;
    switch (left->kind) {
    case WEFT_COMMAND_LAUNCH:
        return left->launch.program == right->launch.program &&
               memcmp(left->launch.shape.extent, right->launch.shape.extent,
                      sizeof left->launch.shape.extent) == 0 &&
               have_same_arguments(left->launch.program->kernel, left->launch.arguments,
                                   right->launch.arguments);
    case WEFT_COMMAND_COPY:
        return left->copy.target == right->copy.target && left->copy.source == right->copy.source &&
               left->copy.bytes == right->copy.bytes;
    case WEFT_COMMAND_FILL:
        return left->fill.target == right->fill.target && left->fill.byte == right->fill.byte &&
               left->fill.bytes == right->fill.bytes;
    case WEFT_COMMAND_HOST:
        return left->host.function == right->host.function && left->host.context == right->host.context;
    default:
        return left->event.event == right->event.event;
    }
}

bool weft_graph_store(weft_graph *graph, weft_node node, const weft_command *command) {
    weft_command *held = &graph->native.nodes[node].command;
    weft_node_storage *storage = &graph->storage[node];
    graph->is_revised = true;
    graph->checked_epoch = 0;
    if (are_same(held, command))
        return true;
    graph->needs_build |= held->kind != command->kind;
    graph->has_changes = storage->is_changed = true;
    if (weft_command_has_event(command))
        weft_event_retain(command->event.event);
    if (weft_command_has_event(held))
        weft_event_release(held->event.event);
    *held = *command;
    if (command->kind == WEFT_COMMAND_LAUNCH)
        held->launch.arguments = memmove(storage->arguments, command->launch.arguments,
                                         command->launch.program->kernel->argument_bytes);
    return false;
}

void weft_graph_clear(weft_graph *graph, weft_node first, weft_node end) {
    for (weft_node node = first; node < end; node++) {
        weft_command *command = &graph->native.nodes[node].command;
        if (weft_command_has_event(command))
            weft_event_release(command->event.event);
        memset(command, 0, sizeof *command);
        weft_weak_ref_list_clear(&graph->storage[node].tables);
    }
}

void weft_graph_free_nodes(weft_graph *graph) {
    weft_graph_clear(graph, 0, graph->capacity);
    for (weft_node node = 0; node < graph->capacity; node++) {
        weft_node_storage *storage = &graph->storage[node];
        weft_event_release(storage->built_with);
        weft_event_release(storage->updated_with);
        weft_heap_free(storage->dependencies.nodes);
        weft_heap_free(storage->tables.refs);
        weft_heap_free(storage->arguments);
    }
    weft_heap_free(graph->storage);
    weft_heap_free(graph->native.nodes);
}
