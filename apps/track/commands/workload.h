/** The events of a benchmark, waiting in host memory, each with the result that it gave first. */
#ifndef TRACK_WORKLOAD_H
#define TRACK_WORKLOAD_H

#include "session.h"

typedef struct track_waiting_event {
    const char *prefix;
    track_input *inputs[TRACK_MAX_DEVICES];
    track_result first;
} track_waiting_event;

/** Starts zeroed, and is to be freed even after a failure. */
typedef struct track_workload {
    track_waiting_event *events;
    size_t count;
    uint64_t seed_count;
} track_workload;

/** Takes this rank's share of the events. With more ranks than events, some ranks have the same one. */
bool track_workload_load(track_workload *workload, const track_session *session);
void track_workload_free(track_workload *workload);

/**
 * Finishes the event in flight, and fails unless it has as many seeds as at first. With `compares_all` it was
 * submitted with points, and every bit of its points and seeds must be the same.
 */
bool track_workload_finish(const track_waiting_event *event, track_stream *stream, bool compares_all);

#endif
