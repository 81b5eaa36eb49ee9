/** The files about a whole run: those of --report, --json and --submission. The first rank writes them. */
#ifndef TRACK_RUN_FILES_H
#define TRACK_RUN_FILES_H

#include "../report/report.h"
#include "session.h"

track_run_facts track_run_facts_of(const track_session *session);

/** Finds out before the run whether they can be written. */
bool track_run_files_check(const track_session *session);

/** Makes and removes the folder that --submission needs during a run without --out. Every rank makes it. */
bool track_run_files_begin(const track_session *session);
void track_run_files_end(const track_session *session);

bool track_run_files_write(const track_session *session, const track_summary *summary,
                           const track_sample *sample);

#endif
