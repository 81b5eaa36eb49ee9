/** The file of `run --json`. docs/tracking-output.md describes it. */
#ifndef TRACK_SUMMARY_JSON_H
#define TRACK_SUMMARY_JSON_H

#include "summary.h"

void track_summary_write_json(FILE *stream, const track_summary *summary, const track_run_facts *run);

#endif
