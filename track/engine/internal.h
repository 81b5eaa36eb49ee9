/** What the engine's files share. */
#ifndef TRACK_ENGINE_INTERNAL_H
#define TRACK_ENGINE_INTERNAL_H

#include "stage.h"

enum { TRACK_MAX_STAGES = 16, TRACK_MAX_TABLES = 96, TRACK_NOTE_BYTES = 256 };

/** The device's table of one schema, and the host's. Either may be NULL. */
typedef struct track_slot {
    const weft_schema *schema;
    weft_table *on_device, *on_host;
    uint64_t device_values, host_values; /* the capacity of each jagged column */
    bool is_new, is_downloaded;
} track_slot;

typedef struct track_workspace {
    track_slot slots[TRACK_MAX_TABLES];
    size_t count;
} track_workspace;

typedef struct track_note {
    const char *label;
    char text[TRACK_NOTE_BYTES];
} track_note;

struct weft_tracker {
    weft_device *device;
    weft_queue *queue; /* for the constants, and for making tables */
    weft_tracker_options options;
    track_detector detector;
    track_settings settings;
    const track_stage *const *stages;
    void *shared[TRACK_MAX_STAGES];
    track_workspace constants;
    void **constant_blocks;
    size_t constant_block_count;
    track_note *notes;
    size_t note_count;
};

typedef enum track_phase { TRACK_IDLE, TRACK_IN_FLIGHT, TRACK_FINISHED } track_phase;

struct weft_track_stream {
    weft_tracker *tracker;
    weft_queue *queue;
    weft_graph *graph; /* NULL until the first recording */
    track_workspace workspace;
    void *states[TRACK_MAX_STAGES];
    weft_track_event event;
    track_phase phase;
    bool is_repeat;
};

/** weft_tracker_open with any chain of stages, which ends with NULL. */
weft_status track_tracker_open(weft_device *device, const track_detector *detector,
                               const track_settings *settings, const weft_tracker_options *options,
                               const track_stage *const *stages, weft_tracker **tracker);

/** Copies a struct that leads with its size into `full`. What a NULL or shorter one lacks is zero. */
weft_status track_read_options(void *full, size_t full_bytes, const void *given);

/** The slot of the schema with that name, or NULL. */
const track_slot *track_workspace_find(const track_workspace *workspace, const char *name);
/** Queues the copies that track_queue_download has asked for. */
weft_status track_workspace_download(const track_workspace *workspace, weft_queue *queue);
void track_workspace_release(track_workspace *workspace, weft_queue *queue);

weft_status track_result_create(weft_track_result **result);

#endif
