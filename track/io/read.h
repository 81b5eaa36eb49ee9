/** Reads detectors and events from their files. */
#ifndef TRACK_READ_H
#define TRACK_READ_H

#include "record.h"

/** Fills a zeroed detector. */
weft_status track_detector_read(track_detector *detector, const char *path);

/**
 * Reads an event, and with `wants_truth` its truth and particles if both are there. The settings have been
 * applied to the detector; cells on modules that they leave out are checked, and then dropped.
 */
weft_status track_record_read(track_record *record, const char *prefix, const track_detector *detector,
                              const track_settings *settings, bool wants_truth);

/** What an event's files say about where its hits are. */
typedef enum track_event_format {
    TRACK_HITS_ON_MODULES, /* TrackML's files; also those that make no sense, which reading them will show */
    TRACK_HITS_IN_LAYERS,
    TRACK_BARE_POSITIONS,
    TRACK_ACTS_FILES
} track_event_format;

/** Looks at the headers. */
track_event_format track_event_format_of(const char *prefix);

/** Appends the hits of an event of TRACK_HITS_IN_LAYERS to a weft_track_layer_hits table. */
weft_status track_read_layer_hits(weft_table *hits, const char *prefix);

#endif
