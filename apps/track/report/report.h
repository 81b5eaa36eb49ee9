/** One self-contained HTML page about a run. */
#ifndef TRACK_REPORT_H
#define TRACK_REPORT_H

#include "../commands/session.h"
#include "summary.h"

/** One event with all that was found in it. `prefix` is NULL if there is none. */
typedef struct track_sample {
    const char *prefix;
    size_t index;
    track_record record;
    track_result result;
    bool *seed_is_true; /* NULL without truth */
} track_sample;

/** Writes the file that --report names, for a run that has reconstructed an event. */
bool track_report_write(const track_session *session, const track_summary *summary,
                        const track_sample *sample);

#endif
