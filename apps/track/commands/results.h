/** Finds the spacepoints and seeds files that earlier runs left in a folder. */
#ifndef TRACK_RESULTS_H
#define TRACK_RESULTS_H

#include "track/io/paths.h"

#include <time.h>

typedef struct track_result_files {
    size_t count;
    char example[NAME_MAX + 1];
} track_result_files;

/** Those of other events than `events`, which are in order of name. */
track_result_files track_results_beside(const char *folder, const track_event_list *events);
track_result_files track_results_older_than(const char *folder, const char *path);

/** Whether the file is there, and was changed after `time`. */
bool track_is_newer(const char *path, struct timespec time);

#endif
