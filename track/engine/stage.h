/**
 * What a stage of the reconstruction is, and what the engine does for it.
 *
 * The engine runs a chain of stages, listed in track/chain.c. For each event it calls every stage's
 * `reserve`, records every stage's `queue` into one graph, launches that, and waits once. Then each stage may
 * `review` what came back, raise its sizes, and ask for the event to be run again.
 *
 * Tables are known by the name of their schema. A stage reserves its own, and reads those of the stages
 * before it. Device tables keep whatever the last event left in them, so a stage's kernels start by emptying
 * them.
 */
#ifndef TRACK_STAGE_H
#define TRACK_STAGE_H

#include "track/base/warning.h"
#include "track/detector/detector.h"

#include <weft/track.h>

/** What a stage's functions are given. */
typedef struct track_context {
    weft_tracker *tracker;
    weft_track_stream *stream; /* NULL in `open` */
    weft_queue *queue;
    const track_detector *detector;
    const track_settings *settings;
    const weft_track_event *event; /* NULL in `open`; its `cells` are NULL if it is to be done from hits */
    track_warner warner;           /* it names the event, if there is one */
    bool is_repeat;                /* the event is being run again, with larger tables */
    void *shared; /* the stage's own for all streams: starts zeroed, and is only read after `open` */
    void *state;  /* the stage's own for this stream: starts zeroed, and is zeroed again after a failure */
} track_context;

/** Every function may be NULL. */
typedef struct track_stage {
    const char *name;
    size_t shared_bytes, state_bytes;
    /** Once for each tracker: derives constants, and puts constant tables on the device. */
    weft_status (*open)(const track_context *context);
    /** Before each attempt at an event: sizes the stage's tables. */
    weft_status (*reserve)(const track_context *context);
    /** Queues the launches. Grids should follow capacities, so that the graph stays the same between events.
     */
    weft_status (*queue)(const track_context *context);
    /**
     * After the wait: sets `again` if it has raised a size, or fails to refuse the event. Once a stage has
     * set `again`, the later ones do not review that attempt.
     */
    weft_status (*review)(const track_context *context, bool *again);
    /** When a result is taken: adds the stage's tables to it, in an order that no device or run changes. */
    weft_status (*present)(const track_context *context, weft_track_result *result);
} track_stage;

/** The stages for these settings, in order, and then NULL. */
const track_stage *const *track_chain_for(const track_settings *settings);

/* For `open`. */

/** Copies a table from host memory to the device, for all streams. The caller still owns `table`. */
weft_status track_add_constant(const track_context *context, const weft_table *table);
/** Copies `bytes` to device memory that lasts as long as the tracker. */
weft_status track_add_constant_bytes(const track_context *context, const void *source, size_t bytes,
                                     const void **on_device);
/** Adds a line to what weft_tracker_note gives, and so to the summary. `label` is not copied. */
__attribute__((format(printf, 3, 4))) weft_status track_add_note(const track_context *context,
                                                                 const char *label, const char *format, ...);

/* For `reserve`. A table that is too small is replaced by an empty one. `values` is for each jagged column.
 */

weft_status track_reserve(const track_context *context, const weft_schema *schema, uint64_t rows,
                          uint64_t values);
/** A table in pinned memory, which kernels may write to. It is emptied before each attempt. */
weft_status track_reserve_on_host(const track_context *context, const weft_schema *schema, uint64_t rows,
                                  uint64_t values);
/** Both of those, for track_queue_download. */
weft_status track_reserve_download(const track_context *context, const weft_schema *schema, uint64_t rows,
                                   uint64_t values);

/** Whether the latest track_reserve made the table anew, so that its columns hold nothing yet. */
bool track_table_is_new(const track_context *context, const weft_schema *schema);

/** Raises `size` to a little more than `demand` if it is less, and says whether it did. */
bool track_grow(uint64_t *size, uint64_t demand);

/* For `queue`, `review` and `present`. A table that was not reserved is NULL, and its view is refused. */

/** The stream's device table, or else the tracker's constant one. */
weft_table *track_table(const track_context *context, const weft_schema *schema);
weft_table *track_table_on_host(const track_context *context, const weft_schema *schema);

#define TRACK_VIEW(context, name) name##_view_of(track_table(context, &name##_schema))
#define TRACK_CONST_VIEW(context, name) name##_const_view_of(track_table(context, &name##_schema))
#define TRACK_HOST_VIEW(context, name) name##_view_of(track_table_on_host(context, &name##_schema))
#define TRACK_CAPACITY(context, name) weft_table_capacity(track_table(context, &name##_schema))

/** Has a device table copied to the host after the last stage. weft_track_stream_count finds it by its
 * schema's name. */
weft_status track_queue_download(const track_context *context, const weft_schema *schema);

/** For a public call that a stage provides: a context with no `shared` or `state`, once the event is waited
 * for. */
weft_status track_context_after_wait(weft_track_stream *stream, track_context *context);

/* For `present`. */

/** Adds a table of `rows` zeroed rows to the result, which owns it. `name` is not copied. */
weft_status track_result_add(weft_track_result *result, const char *name, const weft_schema *schema,
                             uint64_t rows, weft_table **table);

#endif
