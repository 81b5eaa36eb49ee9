/** What the layers above may ask of memory, beyond the public functions. */
#ifndef WEFT_MEMORY_ORDERING_H
#define WEFT_MEMORY_ORDERING_H

#include <weft/memory.h>

/**
 * weft_resource_free, for a caller who cannot try again. If the queue is recording, and there is no memory to
 * give the block to the graph, the block is freed all the same and weft_graph_end fails.
 */
void weft_resource_discard(weft_queue *queue, weft_resource *resource, const void *pointer);

#endif
