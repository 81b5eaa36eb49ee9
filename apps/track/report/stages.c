#include "stages.h"

#include "../failure.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <weft/tool.h>

/* A tool stays registered until the process ends, and so must what it writes to. */
static track_stage_times measured;
static pthread_mutex_t measured_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t ask_for_time(void *context, const weft_activity *activity) {
    (void)context;
    return activity->kind != WEFT_ACTIVITY_WAIT;
}

static void add_time(void *context, const weft_activity *activity, uint64_t token, uint64_t start,
                     uint64_t stop) {
    (void)context, (void)token;
    pthread_mutex_lock(&measured_lock);
    size_t stage = 0;
    while (stage < measured.count &&
           strncmp(measured.names[stage], activity->name, TRACK_STAGE_NAME_BYTES - 1) != 0)
        stage++;
    if (stage == measured.count && stage < TRACK_MAX_TIMED_STAGES)
        snprintf(measured.names[measured.count++], TRACK_STAGE_NAME_BYTES, "%s", activity->name);
    if (stage < TRACK_MAX_TIMED_STAGES)
        measured.milliseconds[stage] += 1e-6 * (double)(stop - start) / TRACK_STAGE_REPEATS;
    pthread_mutex_unlock(&measured_lock);
}

static bool reconstruct(weft_track_stream *stream, const weft_track_event *event, int repeats) {
    bool succeeded = true;
    for (int i = 0; succeeded && i < repeats; i++)
        succeeded = track_check(weft_track_stream_submit(stream, event)) &&
                    track_check(weft_track_stream_wait(stream));
    return succeeded;
}

bool track_time_stages(weft_tracker *tracker, const weft_track_event *event, track_stage_times *times) {
    const weft_tool tool = {
        .size = sizeof tool, .version = WEFT_TOOL_VERSION, .begin = ask_for_time, .timed = add_time};
    weft_track_stream *stream = NULL;
    /* The first pass grows the tables, and is not timed. */
    bool succeeded = track_check(weft_track_stream_create(tracker, &stream)) &&
                     reconstruct(stream, event, 1) && track_check(weft_tool_register(&tool, NULL)) &&
                     reconstruct(stream, event, TRACK_STAGE_REPEATS);
    weft_track_stream_destroy(stream);
    pthread_mutex_lock(&measured_lock);
    *times = measured;
    pthread_mutex_unlock(&measured_lock);
    return succeeded;
}
