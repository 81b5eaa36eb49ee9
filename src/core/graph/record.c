/* Recording. New nodes overwrite those of the last recording, so only real differences reach the back end. */
#include "core/event.h"
#include "core/graph/graph.h"
#include "core/heap.h"

#include <string.h>

static weft_status find_spare_branch(weft_graph *graph, uint64_t tip_count, weft_branch **spare) {
    weft_branch **link = &graph->branches;
    while (*link && (*link)->queue)
        link = &(*link)->next;
    if (!*link) {
        *link = weft_heap_allocate(sizeof **link);
        if (!*link)
            return WEFT_ERROR_MEMORY;
        (*link)->graph = graph;
    }
    *spare = *link;
    (*spare)->tips.count = 0;
    return weft_node_list_reserve(&(*spare)->tips, tip_count + 1);
}

static weft_status check_may_record(const weft_graph *graph, const weft_queue *queue) {
    if (queue->device != graph->native.device)
        return weft_fail(WEFT_ERROR_ARGUMENT,
                         "the graph '%s' is of the device '%s', and cannot record '%s' of '%s'", graph->label,
                         graph->native.device->info.name, queue->label, queue->device->info.name);
    if (queue->branch)
        return weft_fail(WEFT_ERROR_STATE, "'%s' is already recording the graph '%s'", queue->label,
                         queue->branch->graph->label);
    return WEFT_OK;
}

static void link_branch(weft_branch *branch, weft_queue *queue) {
    branch->queue = queue;
    queue->branch = branch;
}

weft_status weft_graph_begin(weft_queue *queue, weft_graph *graph) {
    WEFT_REQUIRE(graph);
    WEFT_REQUIRE(queue);
    WEFT_TRY(weft_device_check_usable(graph->native.device));
    if (graph->phase == WEFT_GRAPH_RECORDING)
        return weft_fail(WEFT_ERROR_STATE, "the graph '%s' is already being recorded", graph->label);
    WEFT_TRY(check_may_record(graph, queue));
    weft_branch *branch = NULL;
    WEFT_TRY(find_spare_branch(graph, 0, &branch));
    graph->replaced_keepalives = graph->keepalives;
    graph->keepalives = NULL;
    link_branch(branch, queue);
    graph->phase = WEFT_GRAPH_RECORDING;
    graph->previous_count = graph->native.node_count;
    graph->native.node_count = 0;
    graph->has_event_nodes = graph->has_host_nodes = graph->lost_a_queue = false;
    return WEFT_OK;
}

static void unlink_branch(weft_branch *branch) {
    if (branch->queue)
        branch->queue->branch = NULL;
    branch->queue = NULL;
}

static void forget_recording(weft_graph *graph, weft_event *event) {
    pthread_mutex_lock(&event->lock);
    atomic_compare_exchange_strong(&event->recording, &graph, NULL);
    pthread_mutex_unlock(&event->lock);
}

void weft_graph_stop_recording(weft_graph *graph) {
    weft_node count = graph->native.node_count;
    for (weft_branch *branch = graph->branches; branch; branch = branch->next)
        unlink_branch(branch);
    for (weft_node node = 0; graph->has_event_nodes && node < count; node++)
        if (graph->native.nodes[node].command.kind == WEFT_COMMAND_RECORD)
            forget_recording(graph, graph->native.nodes[node].command.event.event);
    weft_graph_clear(graph, count, graph->previous_count);
    weft_graph_retire_keepalives(graph);
    graph->needs_build |= count != graph->previous_count;
    graph->phase = graph->lost_a_queue ? WEFT_GRAPH_BLANK : WEFT_GRAPH_READY;
}

weft_status weft_graph_end(weft_graph *graph) {
    WEFT_REQUIRE(graph);
    WEFT_TRY(weft_device_check_usable(graph->native.device));
    if (graph->phase != WEFT_GRAPH_RECORDING)
        return weft_fail(WEFT_ERROR_STATE, "the graph '%s' is not being recorded", graph->label);
    weft_graph_stop_recording(graph);
    if (graph->lost_a_queue)
        return weft_fail(WEFT_ERROR_STATE, "a queue was destroyed while it recorded the graph '%s'",
                         graph->label);
    return WEFT_OK;
}

void weft_branch_abandon(weft_branch *branch) {
    branch->graph->lost_a_queue = true;
    unlink_branch(branch);
}

static weft_status set_dependencies(weft_graph *graph, weft_node node, const weft_node_list *tips) {
    weft_node_list *held = &graph->storage[node].dependencies;
    size_t bytes = tips->count * sizeof *tips->nodes;
    if (held->count == tips->count && (bytes == 0 || memcmp(held->nodes, tips->nodes, bytes) == 0))
        return WEFT_OK;
    WEFT_TRY(weft_node_list_reserve(held, tips->count));
    if (bytes)
        memcpy(held->nodes, tips->nodes, bytes);
    held->count = tips->count;
    graph->native.nodes[node].dependencies = held->nodes;
    graph->native.nodes[node].dependency_count = held->count;
    graph->needs_build = true;
    return WEFT_OK;
}

weft_status weft_branch_add(weft_branch *branch, const weft_command *command) {
    weft_graph *graph = branch->graph;
    weft_node node = graph->native.node_count;
    WEFT_TRY(weft_graph_reserve(graph, node, command));
    WEFT_TRY(set_dependencies(graph, node, &branch->tips));
    weft_graph_store(graph, node, command);
    graph->has_event_nodes |= weft_command_has_event(command);
    graph->has_host_nodes |=
        command->kind == WEFT_COMMAND_HOST ||
        (command->kind == WEFT_COMMAND_WAIT && command->event.event->device != graph->native.device);
    graph->native.node_count++;
    branch->tips.nodes[0] = node;
    branch->tips.count = 1;
    return WEFT_OK;
}

weft_status weft_branch_record(weft_branch *branch, weft_event *event) {
    WEFT_TRY(weft_branch_add(branch, &(weft_command){WEFT_COMMAND_RECORD, .event = {event, NULL}}));
    pthread_mutex_lock(&event->lock);
    event->recording_node = branch->tips.nodes[0];
    event->recording_thread = pthread_self();
    atomic_store(&event->recording, branch->graph);
    pthread_mutex_unlock(&event->lock);
    return WEFT_OK;
}

weft_graph *weft_event_find_recording(weft_event *event, const weft_queue *queue, weft_node *node) {
    if (!atomic_load_explicit(&event->recording, memory_order_relaxed))
        return NULL;
    pthread_mutex_lock(&event->lock);
    weft_graph *graph = atomic_load(&event->recording);
    bool is_ours = pthread_equal(event->recording_thread, pthread_self()) ||
                   (queue && queue->branch && queue->branch->graph == graph);
    *node = event->recording_node;
    pthread_mutex_unlock(&event->lock);
    return is_ours ? graph : NULL;
}

static void add_tip(weft_node_list *tips, weft_node node) {
    for (uint32_t i = 0; i < tips->count; i++)
        if (tips->nodes[i] == node)
            return;
    tips->nodes[tips->count++] = node;
}

weft_status weft_graph_add_edges(weft_graph *graph, weft_queue *queue, const weft_node *nodes,
                                 uint32_t count) {
    weft_branch *branch = queue->branch;
    if (!branch || branch->graph != graph) {
        WEFT_TRY(check_may_record(graph, queue));
        WEFT_TRY(find_spare_branch(graph, count, &branch));
        link_branch(branch, queue);
    } else if (nodes != branch->tips.nodes) {
        WEFT_TRY(weft_node_list_reserve(&branch->tips, (uint64_t)branch->tips.count + count));
    }
    for (uint32_t i = 0; i < count; i++)
        add_tip(&branch->tips, nodes[i]);
    return WEFT_OK;
}

void weft_queue_keep_alive(weft_queue *queue, weft_keepalive *keepalive) {
    keepalive->next = queue->branch->graph->keepalives;
    queue->branch->graph->keepalives = keepalive;
}

const weft_keepalive *weft_queue_replaced_keepalives(const weft_queue *queue) {
    return queue->branch->graph->replaced_keepalives;
}
