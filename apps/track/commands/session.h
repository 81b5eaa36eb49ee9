/** What `run` and `bench` both start from: the events, their detector, and a tracker on each device. */
#ifndef TRACK_SESSION_H
#define TRACK_SESSION_H

#include "devices.h"
#include "options.h"
#include "track/detector/detector.h"
#include "track/io/paths.h"

/** Starts zeroed but for `options`, and is to be closed even after a failure. */
typedef struct track_session {
    const track_options *options;
    track_event_list events;
    size_t bad_input_count;
    track_detector detector;
    track_devices devices;
} track_session;

/**
 * Finds the events and reads their detector. All ranks call it together and get the same answer, and it
 * prints its own errors. An input that is not there is only reported and counted, if there are others.
 */
bool track_session_open(track_session *session);
bool track_session_open_devices(track_session *session);
void track_session_close(track_session *session);

/** Equal for settings that mean the same on the session's detector, however they were written. */
bool track_session_sum_settings(const track_session *session, const track_settings *settings,
                                uint64_t *checksum);

/** How many threads should work on the files of so many events: at least one. */
size_t track_file_worker_count(const track_options *options, uint64_t event_count);

#endif
