/* Puts a detector and settings on a device. */
#include "internal.h"

#include "track/base/array.h"
#include "track/base/error.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

weft_status track_read_options(void *full, size_t full_bytes, const void *given) {
    enum { MOST_BYTES = 4096 }; /* a larger figure is an uninitialised one */
    memset(full, 0, full_bytes);
    if (!given)
        return WEFT_OK;
    const size_t bytes = *(const size_t *)given;
    if (bytes < sizeof bytes || bytes > MOST_BYTES)
        return track_refuse("a struct gives its size as %zu: set .size to its sizeof", bytes);
    for (size_t at = full_bytes; at < bytes; at++)
        if (((const char *)given)[at])
            return track_fail(WEFT_ERROR_UNAVAILABLE,
                              "a struct sets something that this version of the tracker does not know");
    memcpy(full, given, bytes < full_bytes ? bytes : full_bytes);
    return WEFT_OK;
}

static weft_status open_stages(weft_tracker *tracker) {
    for (size_t i = 0; tracker->stages[i]; i++) {
        const track_stage *stage = tracker->stages[i];
        tracker->shared[i] = track_allocate(1, stage->shared_bytes + 1);
        if (!tracker->shared[i])
            return WEFT_ERROR_MEMORY;
        if (stage->open)
            WEFT_TRY(stage->open(
                &(track_context){.tracker = tracker,
                                 .queue = tracker->queue,
                                 .detector = &tracker->detector,
                                 .settings = &tracker->settings,
                                 .warner = {tracker->options.warn, tracker->options.warn_context, NULL},
                                 .shared = tracker->shared[i]}));
    }
    return weft_queue_wait(tracker->queue);
}

static weft_status set_up(weft_tracker *tracker, const track_detector *detector,
                          const weft_tracker_options *options) {
    WEFT_TRY(track_read_options(&tracker->options, sizeof tracker->options, options));
    WEFT_TRY(track_settings_check(&tracker->settings));
    WEFT_TRY(detector ? track_detector_copy(&tracker->detector, detector)
                      : track_detector_for_positions(&tracker->detector));
    WEFT_TRY(track_detector_apply(&tracker->detector, &tracker->settings));
    WEFT_TRY(weft_queue_create(tracker->device, NULL, &tracker->queue));
    return open_stages(tracker);
}

weft_status track_tracker_open(weft_device *device, const track_detector *detector,
                               const track_settings *settings, const weft_tracker_options *options,
                               const track_stage *const *stages, weft_tracker **tracker) {
    weft_tracker *made = track_allocate(1, sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    made->device = device;
    made->settings = *settings;
    made->stages = stages;
    const weft_status status = set_up(made, detector, options);
    if (status == WEFT_OK)
        *tracker = made;
    else
        weft_tracker_close(made);
    return status;
}

weft_status weft_tracker_open(weft_device *device, const weft_track_detector *detector,
                              const weft_track_settings *settings, const weft_tracker_options *options,
                              weft_tracker **tracker) {
    TRACK_REQUIRE(tracker);
    *tracker = NULL;
    TRACK_REQUIRE(device);
    const track_settings chosen = settings ? *settings : track_default_settings();
    return track_tracker_open(device, detector, &chosen, options, track_chain_for(&chosen), tracker);
}

void weft_tracker_close(weft_tracker *tracker) {
    if (!tracker)
        return;
    track_workspace_release(&tracker->constants, tracker->queue);
    for (size_t i = 0; i < tracker->constant_block_count; i++)
        (void)weft_free(tracker->queue, tracker->constant_blocks[i]);
    weft_queue_destroy(tracker->queue);
    for (size_t i = 0; i < TRACK_MAX_STAGES; i++)
        free(tracker->shared[i]);
    track_detector_free(&tracker->detector);
    free((void *)tracker->constant_blocks);
    free(tracker->notes);
    free(tracker);
}

weft_status track_add_constant_bytes(const track_context *context, const void *source, size_t bytes,
                                     const void **on_device) {
    weft_tracker *tracker = context->tracker;
    WEFT_TRY(TRACK_APPEND(tracker->constant_blocks, tracker->constant_block_count, NULL));
    void **block = &tracker->constant_blocks[tracker->constant_block_count - 1];
    WEFT_TRY(weft_allocate(context->queue, WEFT_MEMORY_DEVICE, bytes, block));
    WEFT_TRY(weft_copy(context->queue, *block, source, bytes));
    *on_device = *block;
    return weft_queue_wait(context->queue);
}

weft_status track_add_note(const track_context *context, const char *label, const char *format, ...) {
    track_note note = {.label = label};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);
    return TRACK_APPEND(context->tracker->notes, context->tracker->note_count, note);
}

const char *weft_tracker_note(const weft_tracker *tracker, size_t index, const char **label) {
    if (!tracker || index >= tracker->note_count)
        return NULL;
    if (label)
        *label = tracker->notes[index].label;
    return tracker->notes[index].text;
}

weft_status weft_tracker_create_table(weft_tracker *tracker, const weft_schema *schema, uint64_t rows,
                                      weft_table **table) {
    TRACK_REQUIRE(tracker);
    const weft_table_options options = {
        .size = sizeof options, .memory = WEFT_MEMORY_PINNED, .capacity = rows};
    WEFT_TRY(weft_table_create(tracker->queue, schema, &options, table));
    return weft_table_resize(*table, rows);
}
