/** Graphs: commands recorded once and launched many times. A graph is for one thread at a time. */
#ifndef WEFT_GRAPH_H
#define WEFT_GRAPH_H

#include "event.h"
#include "launch.h"

#include <stdio.h>

typedef struct weft_graph weft_graph;

/** A recorded command. They are numbered from 0, in the order in which they were recorded. */
typedef uint32_t weft_node;

typedef struct weft_graph_options {
    size_t size;
    const char *label; /**< for messages, drawings and tools; copied */
} weft_graph_options;

/** Makes a graph for the queues of `device`. It must be recorded before it can be launched. */
WEFT_API weft_status weft_graph_create(weft_device *device, const weft_graph_options *options,
                                       weft_graph **graph);

/** Does not block: launches that are pending carry on. Abandons a recording. Takes NULL. */
WEFT_API void weft_graph_destroy(weft_graph *graph);

/**
 * From here until weft_graph_end, commands given to `queue` are recorded and not run, and replace what the
 * graph held. Another queue of the device joins the recording when it follows a recording queue, or waits for
 * an event that was recorded in it. Whatever needs the work done, such as a wait by the host, is refused.
 *
 * Recording the same shape again only updates the nodes that differ, and allocates nothing.
 */
WEFT_API weft_status weft_graph_begin(weft_queue *queue, weft_graph *graph);

/** Returns all the recording's queues to normal, even if it fails; the graph must then be recorded anew. */
WEFT_API weft_status weft_graph_end(weft_graph *graph);

/**
 * Queues the graph as one command, on any queue of its device. Its waits bind to the records that are current
 * now, and its records become current. Launches of one graph never overlap, and later changes to the graph do
 * not affect them. It is refused, with WEFT_ERROR_STATE and the name of the table, if a table that its
 * commands use has grown or been destroyed since they were recorded. Other memory that they use must not have
 * been freed.
 */
WEFT_API weft_status weft_graph_launch(weft_queue *queue, weft_graph *graph);

/** The nodes recorded so far, which is also the number that the next one will get; 0 for NULL. */
WEFT_API weft_node weft_graph_node_count(const weft_graph *graph);

/** How often the graph was built from nothing, as opposed to updated in place; 0 for NULL. */
WEFT_API uint64_t weft_graph_build_count(const weft_graph *graph);

/** Replaces the grid and all arguments of a node that launches `kernel`. They are checked as in a launch. */
WEFT_API weft_status weft_graph_set_launch(weft_graph *graph, weft_node node, const weft_kernel *kernel,
                                           weft_grid grid, const void *arguments, size_t argument_bytes);

/** WEFT_GRAPH_SET_LAUNCH(graph, node, name, grid, .argument = value, ...): as WEFT_LAUNCH. */
#define WEFT_GRAPH_SET_LAUNCH(graph, node, name, ...) WEFT_DETAIL_SET_LAUNCH(graph, node, name, __VA_ARGS__, )
#define WEFT_DETAIL_SET_LAUNCH(graph, node, name, grid, ...)                                        \
    weft_graph_set_launch(graph, node, WEFT_KERNEL_OF(name), grid,                                  \
                          WEFT_DETAIL_TEMPORARY(name##_arguments, .weft_reserved = 0, __VA_ARGS__), \
                          WEFT_DETAIL_ARGUMENT_BYTES(name))

/** Replaces the grid of a launch. */
WEFT_API weft_status weft_graph_set_grid(weft_graph *graph, weft_node node, weft_grid grid);

/** Replaces one argument of a launch, be it a value, a pointer or a view, with the `bytes` at `value`. */
WEFT_API weft_status weft_graph_set_argument(weft_graph *graph, weft_node node, const char *name,
                                             const void *value, size_t bytes);

/** Replaces the addresses and the size of a copy. They are checked as in weft_copy. */
WEFT_API weft_status weft_graph_set_copy(weft_graph *graph, weft_node node, void *target, const void *source,
                                         size_t bytes);

/** The same for a fill. */
WEFT_API weft_status weft_graph_set_fill(weft_graph *graph, weft_node node, void *target, uint8_t byte,
                                         size_t bytes);

/** Replaces the event of a node that records one or waits for one. The graph's edges stay as they are. */
WEFT_API weft_status weft_graph_set_event(weft_graph *graph, weft_node node, weft_event *event);

/** Writes the graph in Graphviz's DOT language. */
WEFT_API weft_status weft_graph_write_dot(const weft_graph *graph, FILE *stream);

#endif
