#include "workload.h"

#include "../ranks/ranks.h"
#include "stream_pool.h"
#include "support/progress.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/record.h"
#include "workers.h"

#include <stdlib.h>
#include <string.h>

typedef struct loading {
    track_workload *workload;
    const track_session *session;
    track_stream_pool *streams;
    atomic_size_t next;
    track_first_error error;
    progress_bar progress;
} loading;

static bool load_event(const loading *job, track_waiting_event *event) {
    const track_session *session = job->session;
    track_record record = {0};
    bool succeeded =
        track_record_read(&record, event->prefix, &session->geometry, &session->options->settings, false) &&
        track_stream_pool_reconstruct(job->streams, &record.event, &event->first);
    for (size_t i = 0; succeeded && i < session->devices.count; i++)
        succeeded = track_check(track_input_create(session->devices.list[i].engine, &event->inputs[i])) &&
                    track_check(track_input_set(event->inputs[i], &record.event));
    track_record_free(&record);
    if (!session->options->soak) {
        size_t seed_count = event->first.seed_count;
        track_result_free(&event->first);
        event->first.seed_count = seed_count;
    }
    return succeeded;
}

static void load_events(void *context, size_t worker) {
    (void)worker;
    loading *job = context;
    for (size_t i = job->next++; i < job->workload->count && !job->error.is_set; i = job->next++) {
        if (!load_event(job, &job->workload->events[i]))
            track_keep_first_error(&job->error);
        progress_advance(&job->progress, 1);
    }
}

bool track_workload_load(track_workload *workload, const track_session *session) {
    const track_place place = track_ranks_place();
    for (size_t i = (size_t)place.rank % session->events.count; i < session->events.count;
         i += (size_t)place.count)
        if (!TRACK_APPEND(workload->events, workload->count,
                          (track_waiting_event){.prefix = session->events.prefixes[i]}))
            return false;
    size_t workers = track_file_worker_count(session->options, workload->count);
    loading job = {.workload = workload,
                   .session = session,
                   .streams = track_stream_pool_create(&session->devices, 1, workers)};
    progress_start(&job.progress, "loading", workload->count);
    bool succeeded =
        job.streams && track_run_workers(workers, load_events, &job) && track_check_first_error(&job.error);
    progress_clear(&job.progress);
    track_stream_pool_destroy(job.streams);
    for (size_t i = 0; i < workload->count; i++)
        workload->seed_count += workload->events[i].first.seed_count;
    return succeeded;
}

void track_workload_free(track_workload *workload) {
    for (size_t i = 0; i < workload->count; i++) {
        track_result_free(&workload->events[i].first);
        for (size_t device = 0; device < TRACK_MAX_DEVICES; device++)
            track_input_destroy(workload->events[i].inputs[device]);
    }
    free(workload->events);
}

static bool have_same_bits(const void *first, const void *second, size_t bytes) {
    return bytes == 0 || memcmp(first, second, bytes) == 0;
}

bool track_workload_finish(const track_waiting_event *event, track_stream *stream, bool compares_all) {
    const track_result *first = &event->first;
    track_result result = {0};
    if (!track_check(track_stream_finish(stream, &result.seed_count)) ||
        (compares_all && !track_check(track_stream_result(stream, &result))))
        return false;
    if (result.seed_count != first->seed_count)
        return TRACK_FAIL("%s: it gave %zu seeds at first, and now %zu", event->prefix, first->seed_count,
                          result.seed_count);
    return !compares_all ||
           (result.point_count == first->point_count &&
            have_same_bits(result.points, first->points, first->point_count * sizeof *first->points) &&
            have_same_bits(result.seeds, first->seeds, first->seed_count * sizeof *first->seeds)) ||
           TRACK_FAIL("%s: its spacepoints or seeds differ from those it gave at first", event->prefix);
}
