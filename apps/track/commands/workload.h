/** The events of a benchmark, waiting in host memory, each with the result that it gave first. */
#ifndef TRACK_WORKLOAD_H
#define TRACK_WORKLOAD_H

#include "session.h"

/** What is counted in each event: its seeds, or its tracks and vertices. */
enum { TRACK_MAX_COUNTED = 2 };
/** The names of those, and then NULL. */
const char *const *track_counted_names(track_goal goal);

/** An event's cells or hits, in memory that one device reads directly. */
typedef struct track_waiting_input {
    weft_table *rows, *variances;
} track_waiting_input;

typedef struct track_waiting_event {
    const char *prefix;
    track_goal goal;
    bool has_cells, is_sorted;
    track_waiting_input inputs[TRACK_MAX_DEVICES];
    uint64_t counts[TRACK_MAX_COUNTED];
    weft_track_result *first; /* only for a soak */
} track_waiting_event;

/** Starts zeroed, and is to be freed even after a failure. */
typedef struct track_workload {
    track_waiting_event *events;
    size_t count;
    uint64_t found_count; /* of seeds or of tracks, in all events */
} track_workload;

/** Takes this rank's share of the events. With more ranks than events, some ranks have the same one. */
bool track_workload_load(track_workload *workload, const track_session *session);
void track_workload_free(track_workload *workload);

/** Submits the event to a stream of the session's device number `device`. */
bool track_workload_submit(const track_waiting_event *event, size_t device, weft_track_stream *stream);
/** Waits for it, and fails unless its counts are as at first. In a soak, so must be every bit of its tables.
 */
bool track_workload_finish(const track_waiting_event *event, weft_track_stream *stream);

#endif
