/* The life of a graph. */
#include "core/graph/graph.h"

#include "core/event.h"
#include "core/heap.h"
#include "core/label.h"

weft_status weft_graph_create(weft_device *device, const weft_graph_options *options, weft_graph **graph) {
    static _Atomic uint64_t last_number;
    WEFT_REQUIRE(graph);
    *graph = NULL;
    WEFT_REQUIRE(device);
    weft_graph_options chosen;
    WEFT_TRY(weft_device_check_usable(device));
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    weft_graph *created = weft_heap_allocate_lines(sizeof *created);
    weft_graph_garbage *garbage = created ? weft_heap_allocate(sizeof *garbage) : NULL;
    if (!garbage) {
        weft_heap_free(created);
        return WEFT_ERROR_MEMORY;
    }
    created->native.device = device;
    created->last_garbage = garbage;
    created->needs_build = true;
    weft_label_set(created->label, chosen.label, "graph", atomic_fetch_add(&last_number, 1) + 1);
    weft_device_retain(device);
    *graph = created;
    return WEFT_OK;
}

static void free_branches(weft_graph *graph) {
    for (weft_branch *branch = graph->spare_branches, *next = NULL; branch; branch = next) {
        next = branch->next;
        weft_heap_free(branch->tips.nodes);
        weft_heap_free(branch);
    }
}

void weft_graph_destroy(weft_graph *graph) {
    if (!graph || graph->native.device->is_lost)
        return;
    weft_device *device = graph->native.device;
    if (graph->phase == WEFT_GRAPH_RECORDING)
        weft_graph_stop_recording(graph);
    weft_graph_retire_all(graph);
    weft_attachments_detach(&graph->attachments);
    weft_graph_free_nodes(graph);
    weft_weak_ref_list_clear(&graph->tables);
    weft_heap_free(graph->tables.refs);
    free_branches(graph);
    weft_event_release(graph->placeholder);
    weft_queue_release(graph->launch_queue);
    weft_heap_free(graph);
    weft_device_release(device);
}

weft_node weft_graph_node_count(const weft_graph *graph) {
    return graph ? graph->native.node_count : 0;
}

uint64_t weft_graph_build_count(const weft_graph *graph) {
    return graph ? graph->build_count : 0;
}
