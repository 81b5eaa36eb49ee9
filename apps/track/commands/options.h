/** The command line. */
#ifndef TRACK_OPTIONS_H
#define TRACK_OPTIONS_H

#include "track/settings/settings.h"
#include <weft/track.h>

enum { TRACK_MAX_STREAMS = 1024, TRACK_MAX_STREAM_COUNTS = 64, TRACK_MAX_IN_FLIGHT = 8 };

typedef enum track_command {
    TRACK_RUN = 1,
    TRACK_BENCH = 2,
    TRACK_SIMULATE = 4,
    TRACK_DESCRIBE = 8
} track_command;

/** Borrows the command line's words. Zero or NULL means that a flag was not given, unless it has a default.
 */
typedef struct track_options {
    track_command command;
    const char **inputs;
    size_t input_count;
    const char *detector, *digitisation, *device, *out, *json, *report, *submission, *settings_file, *layout;
    track_settings settings;
    weft_tracker_options tracker;
    uint64_t streams[TRACK_MAX_STREAM_COUNTS], jobs, in_flight, events, seed;
    size_t stream_count;
    double seconds, pileup;
    bool strips, solenoid, energy_loss;
    bool links, resume, unsorted, soak, help, version;
} track_options;

/** Parses `words`, of which the first is the command's name. The options are to be freed even after a
 * failure. */
bool track_options_parse(track_options *options, track_command command, int count, char **words);
void track_options_free(track_options *options);

void track_options_write_help(FILE *stream, track_command command);

#endif
