#include "stages.h"

#include "../commands/stream_pool.h"
#include "track/base/error.h"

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
    if (stage == measured.count && stage < TRACK_MAX_STAGES)
        snprintf(measured.names[measured.count++], TRACK_STAGE_NAME_BYTES, "%s", activity->name);
    if (stage < TRACK_MAX_STAGES)
        measured.milliseconds[stage] += 1e-6 * (double)(stop - start) / TRACK_STAGE_REPEATS;
    pthread_mutex_unlock(&measured_lock);
}

static bool reconstruct(track_stream_pool *pool, const track_event *event, int repeats) {
    bool succeeded = true;
    for (int i = 0; succeeded && i < repeats; i++) {
        track_result result = {0};
        succeeded = track_stream_pool_reconstruct(pool, event, &result);
        track_result_free(&result);
    }
    return succeeded;
}

bool track_time_stages(const track_devices *devices, const track_event *event, track_stage_times *times) {
    const weft_tool tool = {
        .size = sizeof tool, .version = WEFT_TOOL_VERSION, .begin = ask_for_time, .timed = add_time};
    const track_devices first = {.list = {devices->list[0]}, .count = 1};
    track_stream_pool *pool = track_stream_pool_create(&first, 1, 1);
    /* The first pass grows the tables, and is not timed. */
    bool succeeded = pool && reconstruct(pool, event, 1) && track_check(weft_tool_register(&tool, NULL)) &&
                     reconstruct(pool, event, TRACK_STAGE_REPEATS);
    track_stream_pool_destroy(pool);
    pthread_mutex_lock(&measured_lock);
    *times = measured;
    pthread_mutex_unlock(&measured_lock);
    return succeeded;
}
