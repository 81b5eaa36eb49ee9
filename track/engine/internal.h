/** What the pipeline's files share. */
#ifndef TRACK_PIPELINE_INTERNAL_H
#define TRACK_PIPELINE_INTERNAL_H

#include "pipeline.h"
#include "selection.h"
#include "track/seeds/stages.h"

struct track_engine {
    weft_device *device;
    weft_queue *queue; /* for the detector and the inputs */
    weft_table *modules;
    track_selection selection;
    track_engine_options options;
};

struct track_input {
    track_engine *engine;
    weft_table *cells, *hits;
    bool from_hits;
    uint64_t row_count;
};

/** Capacities, from which those of all tables follow. They only grow, until an event fails. */
typedef struct track_sizes {
    uint64_t cells, hits, points, seeds;
    uint64_t crowded_room; /* 0 until a middle has been set aside */
    bool with_points;      /* whether the host gets labels and points too */
} track_sizes;

typedef enum track_table {
    TABLE_CELLS,
    TABLE_HITS,
    TABLE_LABELS,
    TABLE_POINTS,
    TABLE_BINS,
    TABLE_BINNED,
    TABLE_PARTNERS,
    TABLE_ZONES,
    TABLE_MIDDLES,
    TABLE_CROWDED,
    TABLE_SCRATCH,
    TABLE_TRIPLETS,
    TABLE_SEEDS,
    TABLE_HOST_LABELS, /* pinned, from here on */
    TABLE_HOST_POINTS,
    TABLE_HOST_SEEDS,
    TABLE_COUNT
} track_table;

/** The tables of one event in flight. */
typedef struct track_workspace {
    weft_table *tables[TABLE_COUNT];
    track_sizes sizes;
} track_workspace;

struct track_stream {
    track_engine *engine;
    weft_queue *queue;
    weft_graph *graph; /* NULL until the first recording */
    track_workspace workspace;
    const track_input *input;
    bool with_points;
    track_result result;
    size_t point_room, seed_room, cell_room; /* the lengths of `result`'s arrays */
};

/** How many blocks of search_crowded the scratch table serves. */
uint64_t track_crowded_blocks(track_sizes sizes);
/** Replaces the tables that are too small for the workspace's sizes. Their contents are not kept. */
weft_status track_workspace_fit(track_workspace *workspace, const track_engine *engine, weft_queue *queue);
/** Frees the tables and forgets the sizes. */
void track_workspace_release(track_workspace *workspace, weft_queue *queue);

/** Returns `status`. After a failure the stream is as new, so that no later event inherits the failed one's
 * sizes. */
weft_status track_stream_reset_on_failure(track_stream *stream, weft_status status);

/** Queues, or records, everything for the stream's event from the upload to the download. */
weft_status track_queue_stages(const track_stream *stream);

#endif
