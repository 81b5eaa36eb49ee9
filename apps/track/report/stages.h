/** Times the kernels and copies of one event, through Weft's tool hooks. */
#ifndef TRACK_REPORT_STAGES_H
#define TRACK_REPORT_STAGES_H

#include <weft/track.h>

enum { TRACK_MAX_TIMED_STAGES = 64, TRACK_STAGE_NAME_BYTES = 64, TRACK_STAGE_REPEATS = 3 };

typedef struct track_stage_times {
    size_t count;
    char names[TRACK_MAX_TIMED_STAGES][TRACK_STAGE_NAME_BYTES];
    double milliseconds[TRACK_MAX_TIMED_STAGES];
} track_stage_times;

/** Reconstructs the event a few times more, and gives the means. Once in a process, with nothing else
 * running. */
bool track_time_stages(weft_tracker *tracker, const weft_track_event *event, track_stage_times *times);

#endif
