/** What `run` does with one event, from its files to its files. */
#ifndef TRACK_EVENT_STEPS_H
#define TRACK_EVENT_STEPS_H

#include "../report/report.h"
#include "session.h"
#include "stream_pool.h"

/** `event` starts zeroed but for its prefix and index, and `summary` wholly. Thread-safe. */
bool track_process_event(const track_session *session, track_stream_pool *streams, track_sample *event,
                         track_summary *summary);

/** Free it even after a failure. */
void track_sample_free(track_sample *event);

#endif
