/** The parts of the report. */
#ifndef TRACK_SECTIONS_H
#define TRACK_SECTIONS_H

#include "histogram.h"
#include "report.h"

/* These write whole sections. */
void track_report_views(FILE *stream, const track_sample *sample);
bool track_report_times(FILE *stream, const track_report *report);

/* These write figures. */
void track_report_histograms(FILE *stream, const track_report *report, track_histogram_group *list);
void track_report_beam(FILE *stream, const track_sample *sample);

#endif
