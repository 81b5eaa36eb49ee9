/* Runs an event as one graph, and again with larger tables if it did not fit. */
#include "internal.h"

#include "track/base/array.h"
#include "track/base/error.h"
#include "track/base/tables.h"

#include <stdlib.h>
#include <string.h>

static weft_status set_up(weft_track_stream *stream) {
    const weft_tracker *tracker = stream->tracker;
    for (size_t i = 0; tracker->stages[i]; i++) {
        stream->states[i] = track_allocate(1, tracker->stages[i]->state_bytes + 1);
        if (!stream->states[i])
            return WEFT_ERROR_MEMORY;
    }
    return weft_queue_create(tracker->device, NULL, &stream->queue);
}

weft_status weft_track_stream_create(weft_tracker *tracker, weft_track_stream **stream) {
    TRACK_REQUIRE(stream);
    *stream = NULL;
    TRACK_REQUIRE(tracker);
    weft_track_stream *made = track_allocate(1, sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    made->tracker = tracker;
    const weft_status status = set_up(made);
    if (status == WEFT_OK)
        *stream = made;
    else
        weft_track_stream_destroy(made);
    return status;
}

/* Makes the stream as new. Queued commands may still be reading the caller's tables, hence the wait. */
static void release(weft_track_stream *stream) {
    if (stream->queue)
        (void)weft_queue_wait(stream->queue);
    weft_graph_destroy(stream->graph);
    stream->graph = NULL;
    track_workspace_release(&stream->workspace, stream->queue);
    stream->phase = TRACK_IDLE;
}

void weft_track_stream_destroy(weft_track_stream *stream) {
    if (!stream)
        return;
    release(stream);
    weft_queue_destroy(stream->queue);
    for (size_t i = 0; i < TRACK_MAX_STAGES; i++)
        free(stream->states[i]);
    free(stream);
}

/* Returns `status`. No later event inherits the sizes of one that failed. */
static weft_status reset_on_failure(weft_track_stream *stream, weft_status status) {
    if (status == WEFT_OK)
        return WEFT_OK;
    char cause[TRACK_MESSAGE_BYTES];
    (void)snprintf(cause, sizeof cause, "%s", weft_error_message());
    const weft_tracker *tracker = stream->tracker;
    release(stream);
    for (size_t i = 0; tracker->stages[i]; i++)
        memset(stream->states[i], 0, tracker->stages[i]->state_bytes);
    /* A pool gives its cache back for its own needs, but not for the heap's or another pool's. */
    (void)weft_queue_wait(stream->queue);
    (void)weft_resource_trim(weft_default_pool(tracker->device, WEFT_MEMORY_DEVICE), 0);
    (void)weft_resource_trim(weft_default_pool(tracker->device, WEFT_MEMORY_PINNED), 0);
    return track_fail(status, "%s", cause);
}

static track_context context_of(weft_track_stream *stream) {
    weft_tracker *tracker = stream->tracker;
    return (track_context){
        .tracker = tracker,
        .stream = stream,
        .queue = stream->queue,
        .detector = &tracker->detector,
        .settings = &tracker->settings,
        .event = &stream->event,
        .warner = {tracker->options.warn, tracker->options.warn_context, stream->event.name},
        .is_repeat = stream->is_repeat};
}

/* Points the context at stage number `index`, and gives that stage, or NULL past the last. */
static const track_stage *enter_stage(track_context *context, size_t index) {
    context->shared = context->tracker->shared[index];
    context->state = context->stream->states[index];
    return context->tracker->stages[index];
}

static weft_status reserve_stages(weft_track_stream *stream) {
    track_context context = context_of(stream);
    const track_stage *stage = NULL;
    for (size_t i = 0; i < stream->workspace.count; i++)
        stream->workspace.slots[i].is_downloaded = false;
    for (size_t i = 0; (stage = enter_stage(&context, i)); i++)
        if (stage->reserve)
            WEFT_TRY(stage->reserve(&context));
    return WEFT_OK;
}

static weft_status queue_stages(weft_track_stream *stream) {
    track_context context = context_of(stream);
    const track_stage *stage = NULL;
    for (size_t i = 0; (stage = enter_stage(&context, i)); i++)
        if (stage->queue)
            WEFT_TRY(stage->queue(&context));
    return track_workspace_download(&stream->workspace, stream->queue);
}

static weft_status review_stages(weft_track_stream *stream, bool *again) {
    track_context context = context_of(stream);
    const track_stage *stage = NULL;
    for (size_t i = 0; !*again && (stage = enter_stage(&context, i)); i++)
        if (stage->review)
            WEFT_TRY(stage->review(&context, again));
    return WEFT_OK;
}

static weft_status present_stages(weft_track_stream *stream, weft_track_result *result) {
    track_context context = context_of(stream);
    const track_stage *stage = NULL;
    for (size_t i = 0; (stage = enter_stage(&context, i)); i++)
        if (stage->present)
            WEFT_TRY(stage->present(&context, result));
    return WEFT_OK;
}

static weft_status start(weft_track_stream *stream) {
    WEFT_TRY(reserve_stages(stream));
    if (stream->tracker->options.without_graphs)
        return queue_stages(stream);
    if (!stream->graph)
        WEFT_TRY(weft_graph_create(stream->tracker->device, NULL, &stream->graph));
    /* Recording the same commands again only points the graph's upload at this event. */
    WEFT_TRY(weft_graph_begin(stream->queue, stream->graph));
    const weft_status recorded = queue_stages(stream);
    const weft_status ended = weft_graph_end(stream->graph);
    WEFT_TRY(recorded);
    WEFT_TRY(ended);
    return weft_graph_launch(stream->queue, stream->graph);
}

weft_status weft_track_stream_submit(weft_track_stream *stream, const weft_track_event *event) {
    TRACK_REQUIRE(stream);
    TRACK_REQUIRE(event);
    if (stream->phase == TRACK_IN_FLIGHT)
        return track_fail(WEFT_ERROR_STATE,
                          "the stream has an event in flight; wait for it, or use another stream");
    stream->phase = TRACK_IDLE;
    WEFT_TRY(track_read_options(&stream->event, sizeof stream->event, event));
    if (stream->tracker->settings.from == TRACK_FROM_HITS)
        stream->event.cells = NULL;
    stream->phase = TRACK_IN_FLIGHT;
    stream->is_repeat = false;
    return reset_on_failure(stream, start(stream));
}

static weft_status repeat_until_it_fits(weft_track_stream *stream) {
    for (;;) {
        bool again = false;
        WEFT_TRY(weft_queue_wait(stream->queue));
        WEFT_TRY(review_stages(stream, &again));
        if (!again)
            return WEFT_OK;
        stream->is_repeat = true;
        WEFT_TRY(start(stream));
    }
}

weft_status weft_track_stream_wait(weft_track_stream *stream) {
    TRACK_REQUIRE(stream);
    if (stream->phase == TRACK_IDLE)
        return track_fail(WEFT_ERROR_STATE, "the stream has no event; submit one first");
    if (stream->phase == TRACK_IN_FLIGHT)
        WEFT_TRY(reset_on_failure(stream, repeat_until_it_fits(stream)));
    stream->phase = TRACK_FINISHED;
    return WEFT_OK;
}

static weft_status require_finished(const weft_track_stream *stream) {
    TRACK_REQUIRE(stream);
    return stream->phase == TRACK_FINISHED
               ? WEFT_OK
               : track_fail(WEFT_ERROR_STATE, "the stream has no event that was waited for");
}

weft_status track_context_after_wait(weft_track_stream *stream, track_context *context) {
    WEFT_TRY(require_finished(stream));
    *context = context_of(stream);
    return WEFT_OK;
}

weft_status weft_track_stream_count(const weft_track_stream *stream, const char *name, uint64_t *count) {
    TRACK_REQUIRE(name);
    TRACK_REQUIRE(count);
    WEFT_TRY(require_finished(stream));
    const track_slot *slot = track_workspace_find(&stream->workspace, name);
    if (!slot || !slot->is_downloaded)
        return track_refuse("these settings give no '%s'", name);
    *count = track_table_rows(slot->on_host);
    return WEFT_OK;
}

weft_status weft_track_stream_take(weft_track_stream *stream, weft_track_result **result) {
    TRACK_REQUIRE(result);
    *result = NULL;
    WEFT_TRY(weft_track_stream_wait(stream));
    if (stream->event.is_count_only)
        return track_fail(WEFT_ERROR_STATE,
                          "the event was submitted with is_count_only, so it has no result");
    weft_track_result *made = NULL;
    WEFT_TRY(track_result_create(&made));
    const weft_status status = present_stages(stream, made);
    if (status == WEFT_OK)
        *result = made;
    else
        weft_track_result_destroy(made);
    return status;
}
