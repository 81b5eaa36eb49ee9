/* What the environment asks of the profiler. */
#ifndef WEFT_PROFILE_SETTINGS_H
#define WEFT_PROFILE_SETTINGS_H

#include <limits.h>
#include <stdbool.h>

typedef struct profile_settings {
    char json[PATH_MAX], html[PATH_MAX], trace[PATH_MAX], summary[PATH_MAX]; /* absolute, or "" */
    const char *counters;                                                    /* or NULL */
    const char *receipt; /* set by `weft profile`: a file to write to once there is a report; or NULL */
    bool is_quiet, times_everything, wants_nvtx;
    long rank; /* among several tasks, or -1 */
} profile_settings;

extern profile_settings settings;

/* Says on the standard error what is wrong, if it returns false. */
bool settings_read(void);

/* A forked child writes only the reports that have %p in their names. False if there are none. */
bool settings_read_for_child(void);

#endif
