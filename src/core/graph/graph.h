/* A graph is a list of nodes, each of which depends only on earlier ones. */
#ifndef WEFT_CORE_GRAPH_H
#define WEFT_CORE_GRAPH_H

#include "core/backend.h"

typedef struct weft_node_list {
    weft_node *nodes;
    uint32_t count, capacity;
} weft_node_list;

/* A queue's part in a recording. */
typedef struct weft_branch {
    struct weft_branch *next;
    weft_graph *graph;
    weft_queue *queue;   /* NULL while the branch is spare */
    weft_node_list tips; /* what its next command depends on */
} weft_branch;

/* What the core keeps beside each weft_graph_node. Its buffers are reused by later recordings. */
typedef struct weft_node_storage {
    weft_node_list dependencies;
    void *arguments;
    uint32_t argument_capacity;
    bool is_changed;    /* since the back end last saw it */
    weft_signal *bound; /* held while the graph is being launched */
    /* Retained: a native graph still refers to these while its node is being given another. */
    weft_event *built_with, *updated_with;
} weft_node_storage;

/* What a graph has let go of, but its pending launches still need. */
typedef struct weft_garbage {
    struct weft_garbage *next;
    weft_queue *queue;
    uint64_t position;
    void *native_state;
    weft_keepalive *keepalives;
} weft_garbage;

typedef enum weft_graph_phase { WEFT_GRAPH_BLANK, WEFT_GRAPH_RECORDING, WEFT_GRAPH_READY } weft_graph_phase;

struct weft_graph {
    weft_native_graph native;
    weft_node_storage *storage;
    weft_node capacity;
    weft_node previous_count; /* while recording: the nodes of the last recording, which new ones overwrite */
    weft_graph_phase phase;
    bool needs_build, has_changes, has_event_nodes, has_host_nodes;
    bool is_revised; /* a command was stored since the last launch, even if it was the same again */
    bool lost_a_queue;
    uint64_t build_count;
    char label[WEFT_LABEL_BYTES];

    weft_branch *branches;
    weft_keepalive *keepalives;
    weft_keepalive *replaced_keepalives; /* while recording: those of the last recording */
    weft_event *placeholder;    /* never recorded; stands in for another device's event in a native graph */
    weft_garbage *last_garbage; /* made beforehand, so that destroying cannot fail */
    weft_queue *launch_queue;   /* of the latest launch; retained */
    uint64_t launch_position;
};

static inline bool weft_command_has_event(const weft_command *command) {
    return command->kind == WEFT_COMMAND_RECORD || command->kind == WEFT_COMMAND_WAIT;
}

weft_status weft_node_list_reserve(weft_node_list *list, uint64_t count);

/* Makes room for `command` as node `node`, which may be one past the last. */
weft_status weft_graph_reserve(weft_graph *graph, weft_node node, const weft_command *command);
/* Copies `command` into that room, and notes whether anything changed. */
void weft_graph_store(weft_graph *graph, weft_node node, const weft_command *command);
/* Forgets the commands of the nodes from `first` up to `end`. */
void weft_graph_clear(weft_graph *graph, weft_node first, weft_node end);

/* Fails unless the graph has been recorded and can be used. */
weft_status weft_graph_check_ready(const weft_graph *graph);

weft_status weft_branch_add(weft_branch *branch, const weft_command *command);
weft_status weft_branch_record(weft_branch *branch, weft_event *event);
/* Takes a queue that is being destroyed out of the recording, which can then only fail. */
void weft_branch_abandon(weft_branch *branch);
/* Makes the queue's next command depend on `nodes`, and draws the queue into the recording if need be. */
weft_status weft_graph_add_edges(weft_graph *graph, weft_queue *queue, const weft_node *nodes,
                                 uint32_t count);
void weft_graph_stop_recording(weft_graph *graph);

/* The graph, and the node in it, if the event was last recorded in a recording of this thread's or queue's.
 */
weft_graph *weft_event_find_recording(weft_event *event, const weft_queue *queue, weft_node *node);

/* Lets go of the replaced keepalives or of its native graph, now or once its launches have finished. */
void weft_graph_retire_keepalives(weft_graph *graph);
weft_status weft_graph_retire_native(weft_graph *graph);
void weft_graph_retire_all(weft_graph *graph);

#endif
