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

#endif
