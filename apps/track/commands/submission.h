/**
 * The file that the TrackML challenge takes: event_id,hit_id,track_id for every hit of every event.
 *
 * It is put together at the end from the events' assignment files. So it needs no memory, comes out the same
 * whichever thread or rank had an event, and includes the events that a resumed run skipped.
 */
#ifndef TRACK_SUBMISSION_H
#define TRACK_SUBMISSION_H

#include "track/io/paths.h"

/** Refuses events whose names do not end in numbers that differ. */
bool track_submission_check_names(const track_event_list *events);

/** The folder in which a run without --out keeps the assignments until the end. */
bool track_submission_spare_folder(char folder[PATH_MAX], const char *path);

/** `folder` holds each event's NAME-assignment.csv. */
bool track_submission_write(const char *path, const char *folder, const track_event_list *events);

#endif
