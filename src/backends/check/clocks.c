/* How order passes from one command to another: along a queue, through signals and edges, and by the host. */
#include "tasks.h"

static check_signal *signal_of(const task *event_task) {
    return event_task->command.event.signal->state;
}

static void follow_edges(const check_queue *queue, task *node) {
    if (node->node == 0)
        node->graph->start = queue->followed;
    weft_check_clock_merge(&node->work.past, &node->graph->start);
    for (uint32_t i = 0; i < node->dependency_count; i++)
        weft_check_clock_merge(&node->work.past, &node->graph->after_node[node->dependencies[i]]);
}

void weft_check_clocks_start(check_queue *queue) {
    task *first = queue->first;
    weft_check_clock *past = &first->work.past;
    if (first->is_independent)
        queue->followed = queue->awaited;
    if (first->graph)
        follow_edges(queue, first);
    else
        weft_check_clock_merge(past,
                               first->command.kind == WEFT_COMMAND_RECORD ? &queue->all : &queue->followed);
    if (first->command.kind == WEFT_COMMAND_WAIT)
        weft_check_clock_merge(past, &signal_of(first)->clock);
    if (first->command.kind == WEFT_COMMAND_WAIT && !first->graph)
        weft_check_clock_merge(&queue->awaited, &signal_of(first)->clock);
    /* A host function may tell other threads that it runs, and may wait for anything that the host knows. */
    if (first->command.kind == WEFT_COMMAND_HOST)
        weft_check_clock_merge(&queue->engine->host_clock, past);
}

void weft_check_clocks_finish(check_queue *queue) {
    task *first = queue->first;
    weft_check_clock *past = &first->work.past;
    if (first->command.kind == WEFT_COMMAND_HOST)
        weft_check_clock_merge(past, &queue->engine->host_clock);
    if (first->command.kind == WEFT_COMMAND_RECORD)
        signal_of(first)->clock = *past;
    if (first->graph)
        first->graph->after_node[first->node] = *past;
    weft_check_clock_merge(&queue->followed, past);
    weft_check_clock_merge(&queue->all, past);
}
