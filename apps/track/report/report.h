/** One self-contained HTML page about a run. */
#ifndef TRACK_REPORT_H
#define TRACK_REPORT_H

#include "summary.h"

/** One event with all that was found in it. `prefix` is NULL if there is none. */
typedef struct track_sample {
    const char *prefix;
    size_t index;
    track_record record;
    weft_track_result *result;
    uint32_t *particles; /* of each seed or track, or TRACK_NO_ROW for a fake; NULL without truth */
} track_sample;

typedef struct track_report {
    const track_summary *summary;
    const track_sample *sample;
    track_run_facts run;
    const track_detector *detector;
    const char *device_name; /* of the run's tracker */
} track_report;

/** Writes the page, for a run that has reconstructed an event. */
bool track_report_write(FILE *stream, const track_report *report);

#endif
