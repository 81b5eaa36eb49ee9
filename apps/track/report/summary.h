/** What a run did, added up over threads and ranks. */
#ifndef TRACK_SUMMARY_H
#define TRACK_SUMMARY_H

#include "../commands/devices.h"
#include "track/score/score.h"

typedef enum track_step {
    TRACK_READING,
    TRACK_RECONSTRUCTING,
    TRACK_SCORING,
    TRACK_WRITING,
    TRACK_STEPS
} track_step;

extern const char *const track_step_names[TRACK_STEPS];

/** Holds no pointers, so it can go from rank to rank. */
typedef struct track_summary {
    uint64_t done, skipped, failed, cells, points, seeds;
    uint64_t without_cells; /* of those done, the events that fell back to hits */
    double seconds, step_seconds[TRACK_STEPS];
    int signal;
    char devices[TRACK_DEVICE_NAMES_BYTES];
    track_score score;
} track_summary;

void track_summary_add(track_summary *total, const track_summary *part);

/** Calls `write_line` with each line's label and text. */
void track_summary_describe(const track_summary *summary, size_t event_count, FILE *stream,
                            void (*write_line)(FILE *stream, const char *label, const char *text));

#endif
