/** What the core tells the memory resources, which are built on it, about its objects' lives. */
#ifndef WEFT_CORE_MEMORY_HOOKS_H
#define WEFT_CORE_MEMORY_HOOKS_H

#include <weft/status.h>

#include <stdbool.h>

typedef struct weft_device weft_device;
typedef struct weft_graph weft_graph;
typedef struct weft_queue weft_queue;

weft_status weft_memory_device_opened(weft_device *device);
/** While the back end can still free memory, and after the last queue has gone. */
void weft_memory_device_closing(weft_device *device);

weft_status weft_memory_queue_created(weft_queue *queue);
/** After the queue has drained, and while it can still be asked about its points. */
void weft_memory_queue_destroying(weft_queue *queue);

void weft_memory_graph_begun(weft_graph *graph);
/** `replaced` says that the commands of the previous recording will not be launched again. */
void weft_memory_graph_ended(weft_graph *graph, bool replaced);
/** After the launch has been queued. */
void weft_memory_graph_launched(weft_graph *graph, weft_queue *queue);
void weft_memory_graph_destroying(weft_graph *graph);

#endif
