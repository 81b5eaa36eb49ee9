/*
 * Records a kernel and two reductions on parallel branches, and launches them with a new argument each time.
 * To see the graph:
 *
 *     graph | dot -Tsvg > graph.svg
 */
#include "parabola.kernel.c"

#include <stdio.h>
#include <weft/algorithms.h>
#include <weft/memory.h>
#include <weft/weft.h>

enum { COUNT = 1000 };

typedef struct extremes {
    uint64_t lowest, highest;
} extremes;

typedef struct program {
    weft_device *device;
    weft_queue *queue, *side;
    weft_graph *graph;
    weft_node parabola_node;
    void *heights, *found;
} program;

static weft_status set_up(program *p) {
    WEFT_TRY(weft_device_open("auto", &p->device));
    WEFT_TRY(weft_queue_create(p->device, NULL, &p->queue));
    WEFT_TRY(weft_queue_create(p->device, NULL, &p->side));
    WEFT_TRY(weft_graph_create(p->device, NULL, &p->graph));
    WEFT_TRY(weft_allocate(p->queue, WEFT_MEMORY_DEVICE, COUNT * sizeof(int32_t), &p->heights));
    return weft_allocate(p->queue, WEFT_MEMORY_PINNED, sizeof(extremes), &p->found);
}

static weft_status record(program *p) {
    const weft_span heights = weft_array(p->heights, WEFT_TYPE_INT32, COUNT);
    extremes *found = p->found;
    WEFT_TRY(weft_graph_begin(p->queue, p->graph));
    p->parabola_node = weft_graph_node_count(p->graph);
    WEFT_TRY(WEFT_LAUNCH(p->queue, parabola, weft_cover(COUNT), .heights = p->heights, .count = COUNT));
    WEFT_TRY(weft_queue_follow(p->side, p->queue));
    WEFT_TRY(weft_reduce(p->queue, WEFT_REDUCE_ARG_MIN, heights, &found->lowest));
    WEFT_TRY(weft_reduce(p->side, WEFT_REDUCE_ARG_MAX, heights, &found->highest));
    return weft_graph_end(p->graph);
}

static weft_status run(program *p, int *mistakes) {
    WEFT_TRY(set_up(p));
    WEFT_TRY(record(p));
    const extremes *found = p->found;
    for (int32_t centre = 100; centre < COUNT; centre += 300) {
        WEFT_TRY(weft_graph_set_argument(p->graph, p->parabola_node, "centre", &centre, sizeof centre));
        WEFT_TRY(weft_graph_launch(p->queue, p->graph));
        WEFT_TRY(weft_queue_wait(p->queue));
        fprintf(stderr, "lowest at %d, highest at %d\n", (int)found->lowest, (int)found->highest);
        *mistakes +=
            found->lowest != (uint64_t)centre || found->highest != (centre < COUNT / 2 ? COUNT - 1 : 0);
    }
    return weft_graph_write_dot(p->graph, stdout);
}

int main(void) {
    program p = {0};
    int mistakes = 0;
    weft_status status = run(&p, &mistakes);
    if (status != WEFT_OK)
        fprintf(stderr, "%s\n", weft_error_message());
    weft_graph_destroy(p.graph);
    weft_free(p.queue, p.heights);
    weft_free(p.queue, p.found);
    weft_queue_destroy(p.side);
    weft_queue_destroy(p.queue);
    weft_device_close(p.device);
    return status != WEFT_OK || mistakes != 0;
}
