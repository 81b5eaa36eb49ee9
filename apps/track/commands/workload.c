#include "workload.h"

#include "../failure.h"
#include "../ranks/ranks.h"
#include "support/progress.h"
#include "track/base/array.h"
#include "track/io/read.h"
#include "workers.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct loading {
    track_workload *workload;
    const track_session *session;
    pthread_mutex_t lock; /* guards the streams */
    weft_track_stream *streams[TRACK_MAX_DEVICES];
    atomic_size_t next;
    track_first_error error;
    progress_bar progress;
} loading;

const char *const *track_counted_names(track_goal goal) {
    static const char *const for_seeds[] = {"seeds", NULL}, *const for_tracks[] = {"tracks", "vertices",
                                                                                   NULL};
    return goal == TRACK_TO_TRACKS ? for_tracks : for_seeds;
}

static weft_track_event waiting_event(const track_waiting_event *event, size_t device) {
    const track_waiting_input *input = &event->inputs[device];
    return (weft_track_event){.size = sizeof(weft_track_event),
                              .cells = event->has_cells ? input->rows : NULL,
                              .hits = event->has_cells ? NULL : input->rows,
                              .variances = input->variances,
                              .is_sorted = event->is_sorted};
}

/* From hits, the spacepoints are the sorted hits, so their links give each variance its place. */
static weft_status sort_variances(weft_tracker *tracker, const track_record *record,
                                  const weft_track_result *result, track_waiting_input *input) {
    const uint32_t *places = track_table_words(weft_track_result_table(result, "hit_spacepoints"));
    WEFT_TRY(weft_tracker_create_table(tracker, &weft_track_variances_schema, track_table_rows(input->rows),
                                       &input->variances));
    for (uint64_t hit = 0; hit < track_table_rows(record->variances); hit++) {
        weft_track_variances_row row;
        WEFT_TRY(weft_track_variances_get(record->variances, hit, &row));
        if (places[hit] != TRACK_NO_ROW)
            WEFT_TRY(weft_track_variances_set(input->variances, places[hit], &row));
    }
    return WEFT_OK;
}

static weft_status copy_for_device(weft_tracker *tracker, const weft_table *source, weft_table **copy) {
    WEFT_TRY(weft_tracker_create_table(tracker, weft_table_schema(source), track_table_rows(source), copy));
    track_table_gather(*copy, source, NULL);
    return WEFT_OK;
}

static weft_status prepare_input(const loading *job, size_t device, const track_record *record,
                                 track_waiting_input *input) {
    const weft_track_event event = track_record_event(record);
    weft_track_result *result = NULL;
    WEFT_TRY(weft_track_stream_submit(job->streams[device], &event));
    WEFT_TRY(weft_track_stream_take(job->streams[device], &result));
    weft_tracker *tracker = job->session->devices.list[device].tracker;
    const weft_table *variances = record->cells ? NULL : record->variances;
    weft_status status = WEFT_OK;
    if (job->session->options->unsorted) {
        status = copy_for_device(tracker, record->cells ? record->cells : record->hits, &input->rows);
        if (status == WEFT_OK && variances)
            status = copy_for_device(tracker, variances, &input->variances);
    } else {
        status = weft_track_stream_copy_input(job->streams[device], &input->rows);
        if (status == WEFT_OK && variances)
            status = sort_variances(tracker, record, result, input);
    }
    weft_track_result_destroy(result);
    return status;
}

static weft_status prepare_event(const loading *job, track_waiting_event *event, const track_record *record) {
    event->has_cells = record->cells;
    event->is_sorted = !job->session->options->unsorted;
    for (size_t device = 0; device < job->session->devices.count; device++)
        WEFT_TRY(prepare_input(job, device, record, &event->inputs[device]));
    const char *const *names = track_counted_names(event->goal);
    for (size_t i = 0; names[i]; i++)
        WEFT_TRY(weft_track_stream_count(job->streams[0], names[i], &event->counts[i]));
    if (!job->session->options->soak)
        return WEFT_OK;
    const weft_track_event again = waiting_event(event, 0);
    WEFT_TRY(weft_track_stream_submit(job->streams[0], &again));
    return weft_track_stream_take(job->streams[0], &event->first);
}

static bool load_event(loading *job, track_waiting_event *event) {
    const track_session *session = job->session;
    track_record record = track_session_empty_record(session, event->prefix);
    bool succeeded = track_check(
        track_record_read(&record, event->prefix, &session->detector, &session->options->settings, false));
    pthread_mutex_lock(&job->lock);
    succeeded = succeeded && (track_check(prepare_event(job, event, &record)) ||
                              TRACK_FAIL("%s: %s", event->prefix, weft_error_message()));
    pthread_mutex_unlock(&job->lock);
    track_record_free(&record);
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
         i += (size_t)place.count) {
        const track_waiting_event event = {.prefix = session->events.prefixes[i],
                                           .goal = session->options->settings.to};
        if (!track_check(TRACK_APPEND(workload->events, workload->count, event)))
            return false;
    }
    loading job = {.workload = workload, .session = session, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < session->devices.count; i++)
        succeeded = track_check(weft_track_stream_create(session->devices.list[i].tracker, &job.streams[i]));
    progress_start(&job.progress, "loading", workload->count);
    succeeded =
        succeeded &&
        track_run_workers(track_file_worker_count(session->options, workload->count), load_events, &job) &&
        track_check_first_error(&job.error);
    progress_clear(&job.progress);
    for (size_t i = 0; i < session->devices.count; i++)
        weft_track_stream_destroy(job.streams[i]);
    for (size_t i = 0; i < workload->count; i++)
        workload->found_count += workload->events[i].counts[0];
    return succeeded;
}

void track_workload_free(track_workload *workload) {
    for (size_t i = 0; i < workload->count; i++) {
        weft_track_result_destroy(workload->events[i].first);
        for (size_t device = 0; device < TRACK_MAX_DEVICES; device++) {
            weft_table_destroy(NULL, workload->events[i].inputs[device].rows);
            weft_table_destroy(NULL, workload->events[i].inputs[device].variances);
        }
    }
    free(workload->events);
}

bool track_workload_submit(const track_waiting_event *event, size_t device, weft_track_stream *stream) {
    weft_track_event submitted = waiting_event(event, device);
    submitted.is_count_only = !event->first;
    return track_check(weft_track_stream_submit(stream, &submitted));
}

static bool has_first_result(const track_waiting_event *event, weft_track_stream *stream) {
    weft_track_result *result = NULL;
    bool is_same = track_check(weft_track_stream_take(stream, &result));
    const char *name = NULL;
    for (size_t i = 0; is_same && (name = weft_track_result_name(event->first, i)); i++)
        is_same = track_tables_are_equal(weft_track_result_table(event->first, name),
                                         weft_track_result_table(result, name)) ||
                  TRACK_FAIL("%s: its %s differ from those it gave at first", event->prefix, name);
    weft_track_result_destroy(result);
    return is_same;
}

bool track_workload_finish(const track_waiting_event *event, weft_track_stream *stream) {
    if (!track_check(weft_track_stream_wait(stream)))
        return false;
    const char *const *names = track_counted_names(event->goal);
    for (size_t i = 0; names[i]; i++) {
        uint64_t count = 0;
        if (!track_check(weft_track_stream_count(stream, names[i], &count)))
            return false;
        if (count != event->counts[i])
            return TRACK_FAIL("%s: it gave %" PRIu64 " %s at first, and now %" PRIu64, event->prefix,
                              event->counts[i], names[i], count);
    }
    return !event->first || has_first_result(event, stream);
}
