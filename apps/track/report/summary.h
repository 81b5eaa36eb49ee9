/** What a run did, added up over threads and ranks. */
#ifndef TRACK_SUMMARY_H
#define TRACK_SUMMARY_H

#include "census.h"

typedef enum track_step {
    TRACK_READING,
    TRACK_RECONSTRUCTING,
    TRACK_SCORING,
    TRACK_WRITING,
    TRACK_STEPS
} track_step;

extern const char *const track_step_names[TRACK_STEPS];

enum { TRACK_DEVICES_TEXT_BYTES = 272 };

/** Holds no pointers, so it can go from rank to rank. */
typedef struct track_summary {
    uint64_t done, skipped, failed, cells, points, seeds, tracks, vertices, hits, assigned_hits;
    uint64_t without_cells; /* of those done, the events that fell back to hits */
    double seconds, step_seconds[TRACK_STEPS];
    int signal;
    char devices[TRACK_DEVICES_TEXT_BYTES];
    track_score score;     /* of seeds */
    track_quality quality; /* of tracks and vertices */
    track_census census;
} track_summary;

void track_summary_add(track_summary *total, const track_summary *part);

/** What a summary tells of that does not add up. */
typedef struct track_run_facts {
    size_t event_count;
    const track_settings *settings;
    weft_tracker *tracker;     /* this rank's first, or NULL */
    const char *detector_note; /* NULL or empty if there is nothing to say */
} track_run_facts;

typedef void track_line_writer(FILE *stream, const char *label, const char *text);

/** Calls `write_line` with each line's label and text. */
void track_summary_describe(const track_summary *summary, const track_run_facts *run, FILE *stream,
                            track_line_writer *write_line);

#endif
