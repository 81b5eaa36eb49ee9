/* An event as tables in pinned memory. */
#include "internal.h"

#include <stdlib.h>

weft_status track_input_create(track_engine *engine, track_input **input) {
    track_input *made = calloc(1, sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    made->engine = engine;
    const weft_table_options options = {.size = sizeof options, .memory = WEFT_MEMORY_PINNED};
    weft_status status = weft_table_create(engine->queue, &cells_schema, &options, &made->cells);
    if (status == WEFT_OK)
        status = weft_table_create(engine->queue, &hits_schema, &options, &made->hits);
    if (status == WEFT_OK)
        *input = made;
    else
        track_input_destroy(made);
    return status;
}

static weft_status set_cells(weft_table *table, const track_event *event) {
    WEFT_TRY(weft_table_resize(table, event->cell_count));
    const cells_view cells = cells_view_of(table);
    for (size_t cell = 0; cell < event->cell_count; cell++) {
        weft_at(cells, module, cell) = (uint32_t)(event->cell_keys[cell] >> 32);
        weft_at(cells, channel, cell) = (uint32_t)event->cell_keys[cell];
        weft_at(cells, value, cell) = event->cell_values[cell];
    }
    return WEFT_OK;
}

static weft_status set_hits(weft_table *table, const track_event *event) {
    WEFT_TRY(weft_table_resize(table, event->hit_count));
    const hits_view hits = hits_view_of(table);
    for (size_t hit = 0; hit < event->hit_count; hit++) {
        weft_at(hits, module, hit) = event->hits[hit].module;
        weft_at(hits, x, hit) = event->hits[hit].x;
        weft_at(hits, y, hit) = event->hits[hit].y;
        weft_at(hits, z, hit) = event->hits[hit].z;
    }
    return WEFT_OK;
}

weft_status track_input_set(track_input *input, const track_event *event) {
    WEFT_TRY(event->from_hits ? set_hits(input->hits, event) : set_cells(input->cells, event));
    input->from_hits = event->from_hits;
    input->row_count = event->from_hits ? event->hit_count : event->cell_count;
    return WEFT_OK;
}

void track_input_destroy(track_input *input) {
    if (!input)
        return;
    weft_table_destroy(NULL, input->cells);
    weft_table_destroy(NULL, input->hits);
    free(input);
}
