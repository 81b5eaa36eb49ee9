/** One self-contained HTML page about a run. */
#ifndef TRACK_REPORT_H
#define TRACK_REPORT_H

#include "sample.h"
#include "summary.h"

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
