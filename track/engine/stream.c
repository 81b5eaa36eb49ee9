/* Runs an event as one graph, and again with larger tables if it did not fit. */
#include "internal.h"

#include <stdlib.h>

weft_status track_stream_create(track_engine *engine, track_stream **stream) {
    track_stream *made = calloc(1, sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    made->engine = engine;
    weft_status status = weft_queue_create(engine->device, NULL, &made->queue);
    if (status == WEFT_OK)
        *stream = made;
    else
        track_stream_destroy(made);
    return status;
}

void track_stream_destroy(track_stream *stream) {
    if (!stream)
        return;
    weft_graph_destroy(stream->graph);
    track_workspace_release(&stream->workspace, stream->queue);
    weft_queue_destroy(stream->queue);
    free(stream->result.points);
    free(stream->result.seeds);
    free(stream->result.cell_points);
    free(stream);
}

weft_status track_stream_reset_on_failure(track_stream *stream, weft_status status) {
    if (status == WEFT_OK)
        return WEFT_OK;
    weft_graph_destroy(stream->graph);
    stream->graph = NULL;
    track_workspace_release(&stream->workspace, stream->queue);
    /* Commands that were queued before the failure may still be reading the input. */
    (void)weft_queue_wait(stream->queue);
    /* A pool gives its cache back for its own needs, but not for the heap's or another pool's. */
    (void)weft_resource_trim(weft_default_pool(stream->engine->device, WEFT_MEMORY_DEVICE), 0);
    (void)weft_resource_trim(weft_default_pool(stream->engine->device, WEFT_MEMORY_PINNED), 0);
    return status;
}

/* The headroom spares events of about the same size from growing it again. */
static bool grow(uint64_t *capacity, uint64_t demand) {
    if (demand <= *capacity)
        return false;
    *capacity = (demand + demand / 8 + 31) / 32 * 32;
    return true;
}

static weft_status start(track_stream *stream) {
    WEFT_TRY(track_workspace_fit(&stream->workspace, stream->engine, stream->queue));
    if (stream->engine->options.without_graphs)
        return track_queue_stages(stream);
    if (!stream->graph)
        WEFT_TRY(weft_graph_create(stream->engine->device, NULL, &stream->graph));
    /* Recording the same commands again only points the graph's upload at this event. */
    WEFT_TRY(weft_graph_begin(stream->queue, stream->graph));
    const weft_status recorded = track_queue_stages(stream);
    const weft_status ended = weft_graph_end(stream->graph);
    WEFT_TRY(recorded);
    WEFT_TRY(ended);
    return weft_graph_launch(stream->queue, stream->graph);
}

weft_status track_stream_submit(track_stream *stream, const track_input *input, bool with_points) {
    enum { USUAL_CELLS_PER_POINT = 4 };
    track_sizes *sizes = &stream->workspace.sizes;
    grow(input->from_hits ? &sizes->hits : &sizes->cells, input->row_count);
    grow(&sizes->points,
         1 + (input->from_hits ? input->row_count : input->row_count / USUAL_CELLS_PER_POINT));
    grow(&sizes->seeds, 1 + sizes->points / 4);
    sizes->with_points |= with_points;
    stream->input = input;
    stream->with_points = with_points;
    return track_stream_reset_on_failure(stream, start(stream));
}

static weft_status repeat_until_it_fits(track_stream *stream, size_t *seed_count) {
    track_sizes *sizes = &stream->workspace.sizes;
    for (;;) {
        WEFT_TRY(weft_queue_wait(stream->queue));
        const seeds_const_view seeds = seeds_const_view_of(stream->workspace.tables[TABLE_HOST_SEEDS]);
        bool grew = grow(&sizes->points, weft_scalar(seeds, point_demand));
        grew |= grow(&sizes->seeds, weft_scalar(seeds, seed_demand));
        grew |= grow(&sizes->crowded_room, (uint64_t)weft_scalar(seeds, crowded_room));
        if (!grew) {
            *seed_count = weft_rows(seeds);
            return WEFT_OK;
        }
        WEFT_TRY(start(stream));
    }
}

weft_status track_stream_finish(track_stream *stream, size_t *seed_count) {
    return track_stream_reset_on_failure(stream, repeat_until_it_fits(stream, seed_count));
}
