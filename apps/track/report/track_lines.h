/** The summary's lines about how well tracks and vertices match the truth. */
#ifndef TRACK_TRACK_LINES_H
#define TRACK_TRACK_LINES_H

#include "summary.h"

void track_quality_describe(const track_quality *quality, const track_settings *settings, FILE *stream,
                            track_line_writer *write_line);

#endif
