/* The commands for one event. Grids follow the capacities, so that a graph of them stays the same between
 * events. */
#include "internal.h"

static weft_grid chunks_of(uint64_t rows) {
    return weft_cover_blocks(rows / CLUSTER_CHUNK + 1);
}

static weft_status queue_points(const track_stream *stream) {
    weft_table *const *tables = stream->workspace.tables;
    const track_sizes sizes = stream->workspace.sizes;
    const modules_const_view modules = modules_const_view_of(stream->engine->modules);
    if (stream->input->from_hits) {
        WEFT_TRY(weft_table_copy_bulk(stream->queue, tables[TABLE_HITS], stream->input->hits));
        return WEFT_LAUNCH(stream->queue, points_from_hits, chunks_of(sizes.hits), .modules = modules,
                           .hits = hits_const_view_of(tables[TABLE_HITS]),
                           .points = points_view_of(tables[TABLE_POINTS]),
                           .bins = bins_view_of(tables[TABLE_BINS]), .selection = stream->engine->selection);
    }
    WEFT_TRY(weft_table_copy_bulk(stream->queue, tables[TABLE_CELLS], stream->input->cells));
    return WEFT_LAUNCH(stream->queue, points_from_cells, chunks_of(sizes.cells), .modules = modules,
                       .cells = cells_const_view_of(tables[TABLE_CELLS]),
                       .labels = labels_view_of(tables[TABLE_LABELS]),
                       .points = points_view_of(tables[TABLE_POINTS]),
                       .bins = bins_view_of(tables[TABLE_BINS]), .selection = stream->engine->selection);
}

static weft_status queue_sectors(const track_stream *stream) {
    weft_table *const *tables = stream->workspace.tables;
    const track_selection selection = stream->engine->selection;
    const points_const_view points = points_const_view_of(tables[TABLE_POINTS]);
    const bins_view bins = bins_view_of(tables[TABLE_BINS]);
    const binned_view binned = binned_view_of(tables[TABLE_BINNED]);
    WEFT_TRY(WEFT_LAUNCH(stream->queue, bin_points, weft_cover(stream->workspace.sizes.points),
                         .points = points, .bins = bins, .binned = binned, .bin_count = selection.phi_bins));
    return WEFT_LAUNCH(stream->queue, build_sectors, weft_cover_blocks((uint64_t)selection.phi_bins),
                       .points = points, .bins = bins_as_const(bins), .binned = binned_as_const(binned),
                       .partners = partners_view_of(tables[TABLE_PARTNERS]),
                       .zones = zones_view_of(tables[TABLE_ZONES]),
                       .middles = middles_view_of(tables[TABLE_MIDDLES]), .selection = selection);
}

static weft_status queue_seeds(const track_stream *stream) {
    weft_table *const *tables = stream->workspace.tables;
    const track_sizes sizes = stream->workspace.sizes;
    const search_middles_arguments search = {
        .points = points_const_view_of(tables[TABLE_POINTS]),
        .partners = partners_const_view_of(tables[TABLE_PARTNERS]),
        .zones = zones_const_view_of(tables[TABLE_ZONES]),
        .middles = middles_const_view_of(tables[TABLE_MIDDLES]),
        .crowded = crowded_view_of(tables[TABLE_CROWDED]),
        .triplets = triplets_view_of(tables[TABLE_TRIPLETS]),
        .scratch = scratch_view_of(tables[TABLE_SCRATCH]),
        .selection = stream->engine->selection,
        .room = (int32_t)sizes.crowded_room,
    };
    const weft_grid middles = weft_cover_blocks(sizes.points / SEARCH_POINTS_PER_BLOCK + 1);
    WEFT_TRY(weft_launch(stream->queue, &search_middles_kernel, middles, &search, sizeof search));
    if (sizes.crowded_room > 0) {
        const weft_grid crowded = weft_cover_blocks(track_crowded_blocks(sizes));
        WEFT_TRY(weft_launch(stream->queue, &search_crowded_kernel, crowded, &search, sizeof search));
    }
    return WEFT_LAUNCH(stream->queue, estimate_parameters, weft_cover(sizes.seeds), .points = search.points,
                       .crowded = crowded_as_const(search.crowded),
                       .triplets = triplets_as_const(search.triplets),
                       .seeds = seeds_view_of(tables[TABLE_SEEDS]), .selection = search.selection);
}

weft_status track_queue_stages(const track_stream *stream) {
    weft_table *const *tables = stream->workspace.tables;
    WEFT_TRY(WEFT_LAUNCH(
        stream->queue, begin_event, weft_blocks(1), .points = points_view_of(tables[TABLE_POINTS]),
        .bins = bins_view_of(tables[TABLE_BINS]), .partners = partners_view_of(tables[TABLE_PARTNERS]),
        .middles = middles_view_of(tables[TABLE_MIDDLES]), .crowded = crowded_view_of(tables[TABLE_CROWDED]),
        .triplets = triplets_view_of(tables[TABLE_TRIPLETS])));
    WEFT_TRY(queue_points(stream));
    WEFT_TRY(queue_sectors(stream));
    WEFT_TRY(queue_seeds(stream));
    if (stream->with_points) {
        WEFT_TRY(weft_table_copy_bulk(stream->queue, tables[TABLE_HOST_LABELS], tables[TABLE_LABELS]));
        WEFT_TRY(weft_table_copy_bulk(stream->queue, tables[TABLE_HOST_POINTS], tables[TABLE_POINTS]));
    }
    return weft_table_copy_bulk(stream->queue, tables[TABLE_HOST_SEEDS], tables[TABLE_SEEDS]);
}
