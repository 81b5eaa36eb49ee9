/** The parts of the report. */
#ifndef TRACK_SECTIONS_H
#define TRACK_SECTIONS_H

#include "report.h"

void track_report_views(FILE *stream, const track_sample *sample);
void track_report_quality(FILE *stream, const track_score *score);
bool track_report_times(FILE *stream, const track_report *report);

#endif
