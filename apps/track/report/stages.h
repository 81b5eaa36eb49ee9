/** Times the kernels and copies of one event, through Weft's tool hooks. */
#ifndef TRACK_REPORT_STAGES_H
#define TRACK_REPORT_STAGES_H

#include "../commands/devices.h"

enum { TRACK_MAX_STAGES = 32, TRACK_STAGE_NAME_BYTES = 64, TRACK_STAGE_REPEATS = 3 };

typedef struct track_stage_times {
    size_t count;
    char names[TRACK_MAX_STAGES][TRACK_STAGE_NAME_BYTES];
    double milliseconds[TRACK_MAX_STAGES];
} track_stage_times;

/** Reconstructs the event a few times more, and gives the means. Once in a process, with nothing else
 * running. */
bool track_time_stages(const track_devices *devices, const track_event *event, track_stage_times *times);

#endif
