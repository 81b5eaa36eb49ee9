/** The files that weft-track writes. Each appears whole or not at all. */
#ifndef TRACK_WRITE_H
#define TRACK_WRITE_H

#include "record.h"

/** Writes PREFIX-spacepoints.csv and, last, PREFIX-seeds.csv. A seeds file always matches its spacepoints. */
bool track_write_result(const char *prefix, const track_detector *detector, const track_event *event,
                        const track_result *result);

/** These write the input format: a detector, and the four files of an event that has cells and truth. */
bool track_write_detector(const char *path, const track_detector *detector);
bool track_write_record(const char *prefix, const track_detector *detector, const track_record *record);

#endif
