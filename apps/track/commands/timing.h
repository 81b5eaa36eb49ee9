/** The timed loop of `bench`. */
#ifndef TRACK_TIMING_H
#define TRACK_TIMING_H

#include "workload.h"

/** A row's time, or its events, are cut into this many equal parts, whose rates give its spread. */
enum { TRACK_INTERVALS = 5 };

/** Holds no pointers, so it can go from rank to rank. */
typedef struct track_timing {
    double seconds, events, interval_rates[TRACK_INTERVALS];
    uint64_t in_flight;
    uint64_t stream_bytes; /* the most device memory that one stream holds, with all its events in flight */
    int64_t host_bytes, host_growth, device_growth; /* resident after the warm-up, and what was added since */
} track_timing;

/** Warms up and times `streams` threads on each device. All ranks call it together, and start together. */
bool track_time_streams(const track_session *session, const track_workload *workload, size_t streams,
                        track_timing *timing);

#endif
