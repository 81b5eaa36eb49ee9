/* Sizes a stream's tables. */
#include "internal.h"

typedef struct table_plan {
    const weft_schema *schema;
    uint64_t capacity;
} table_plan;

uint64_t track_crowded_blocks(track_sizes sizes) {
    enum { POINTS_PER_BLOCK = 64, MOST_BLOCKS = 4096, MOST_WORDS = 1 << 27 };
    if (sizes.crowded_room == 0)
        return 0;
    const uint64_t wanted =
        sizes.points / POINTS_PER_BLOCK < MOST_BLOCKS ? sizes.points / POINTS_PER_BLOCK : MOST_BLOCKS;
    const uint64_t affordable = MOST_WORDS / (CROWDED_ARRAYS * sizes.crowded_room);
    return 1 + (wanted < affordable ? wanted : affordable);
}

static weft_status fit_table(const track_engine *engine, weft_queue *queue, weft_table **table,
                             table_plan plan, weft_memory_kind memory) {
    const bool pooled = !engine->options.without_pools;
    if (pooled && *table && weft_table_capacity(*table) >= plan.capacity)
        return WEFT_OK;
    weft_table_destroy(queue, *table);
    *table = NULL;
    const weft_table_options options = {
        .size = sizeof options,
        .resource = (pooled ? weft_default_pool : weft_driver_resource)(engine->device, memory),
        .capacity = plan.capacity};
    return weft_table_create(queue, plan.schema, &options, table);
}

weft_status track_workspace_fit(track_workspace *workspace, const track_engine *engine, weft_queue *queue) {
    const track_sizes sizes = workspace->sizes;
    const uint64_t bin_count = (uint64_t)engine->selection.phi_bins;
    const table_plan plans[TABLE_COUNT] = {
        [TABLE_CELLS] = {&cells_schema, sizes.cells},
        [TABLE_HITS] = {&hits_schema, sizes.hits},
        [TABLE_LABELS] = {&labels_schema, sizes.cells},
        [TABLE_POINTS] = {&points_schema, sizes.points},
        [TABLE_BINS] = {&bins_schema, bin_count},
        [TABLE_BINNED] = {&binned_schema, sizes.points},
        [TABLE_PARTNERS] = {&partners_schema, 3 * sizes.points},
        [TABLE_ZONES] = {&zones_schema, bin_count * ZONE_STRIDE},
        [TABLE_MIDDLES] = {&middles_schema, sizes.points},
        [TABLE_CROWDED] = {&crowded_schema, sizes.points},
        [TABLE_SCRATCH] = {&scratch_schema,
                           track_crowded_blocks(sizes) * CROWDED_ARRAYS * sizes.crowded_room},
        [TABLE_TRIPLETS] = {&triplets_schema, sizes.seeds},
        [TABLE_SEEDS] = {&seeds_schema, sizes.seeds},
        [TABLE_HOST_LABELS] = {&labels_schema, sizes.with_points ? sizes.cells : 0},
        [TABLE_HOST_POINTS] = {&points_schema, sizes.with_points ? sizes.points : 0},
        [TABLE_HOST_SEEDS] = {&seeds_schema, sizes.seeds},
    };
    for (int index = 0; index < TABLE_COUNT; index++) {
        const weft_memory_kind memory = index < TABLE_HOST_LABELS ? WEFT_MEMORY_DEVICE : WEFT_MEMORY_PINNED;
        WEFT_TRY(fit_table(engine, queue, &workspace->tables[index], plans[index], memory));
    }
    return WEFT_OK;
}

void track_workspace_release(track_workspace *workspace, weft_queue *queue) {
    for (int index = 0; index < TABLE_COUNT; index++)
        weft_table_destroy(queue, workspace->tables[index]);
    *workspace = (track_workspace){0};
}

size_t track_stream_device_bytes(const track_stream *stream) {
    size_t bytes = 0;
    for (int index = 0; index < TABLE_HOST_LABELS; index++)
        bytes += weft_table_bytes(stream->workspace.tables[index]);
    return bytes;
}
