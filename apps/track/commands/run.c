#include "commands.h"

#include "../ranks/ranks.h"
#include "../report/report.h"
#include "output.h"
#include "saved_settings.h"
#include "stream_pool.h"
#include "support/clock.h"
#include "support/progress.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/write.h"
#include "workers.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <weft/tool.h>

typedef struct run_job {
    track_session session;
    track_stream_pool *streams;
    atomic_size_t next;
    progress_bar progress;
    pthread_mutex_t lock; /* guards the rest, and standard error */
    track_summary summary;
    track_sample sample;
} run_job;

static atomic_int stop_signal;

static void note_signal(int number) {
    stop_signal = number;
}

/* The first signal lets the events in hand finish. A second ends the process, which leaves whole files too.
 */
static void catch_signal(int number) {
    struct sigaction before, action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

static bool reconstruct(const run_job *job, track_sample *event) {
    return track_stream_pool_reconstruct(job->streams, &event->record.event, &event->result) ||
           TRACK_FAIL("%s: %s", event->prefix, track_error_message());
}

static bool score(const run_job *job, track_sample *event, track_score *score) {
    if (!event->record.has_truth)
        return true;
    event->seed_is_true = track_allocate(event->result.seed_count, sizeof *event->seed_is_true);
    return event->seed_is_true && track_score_event(score, &job->session.geometry.detector, &event->record,
                                                    &event->result, event->seed_is_true);
}

static bool write_files(const track_session *session, const track_sample *event) {
    char prefix[PATH_MAX];
    return !session->options->out ||
           (track_format_path(prefix, "%s/%s", session->options->out, track_event_name(event->prefix)) &&
            track_write_result(prefix, &session->geometry.detector, &event->record.event, &event->result));
}

static bool take_step(const run_job *job, track_step step, track_sample *event, track_summary *summary) {
    const track_session *session = &job->session;
    switch (step) {
    case TRACK_READING:
        return track_record_read(&event->record, event->prefix, &session->geometry,
                                 &session->options->settings, true);
    case TRACK_RECONSTRUCTING:
        return reconstruct(job, event);
    case TRACK_SCORING:
        return score(job, event, &summary->score);
    default:
        return write_files(session, event);
    }
}

static bool process(const run_job *job, track_sample *event, track_summary *summary) {
    const track_options *options = job->session.options;
    const uint64_t stamp = options->out ? track_input_stamp(event->prefix) : 0;
    summary->skipped = options->resume && track_output_is_finished(options->out, event->prefix, stamp);
    if (summary->skipped)
        return true;
    for (track_step step = 0; step < TRACK_STEPS; step++) {
        double start = monotonic_seconds();
        bool is_in_region = weft_region_push(track_step_names[step]) == WEFT_OK;
        bool succeeded = take_step(job, step, event, summary);
        if (is_in_region)
            (void)weft_region_pop();
        if (!succeeded)
            return false;
        summary->step_seconds[step] = monotonic_seconds() - start;
    }
    if (options->out)
        track_output_stamp(options->out, event->prefix, stamp);
    summary->done = 1;
    summary->without_cells = event->record.event.from_hits && options->settings.from == TRACK_FROM_AUTO;
    summary->cells = event->record.event.cell_count;
    summary->points = event->result.point_count;
    summary->seeds = event->result.seed_count;
    return true;
}

static void free_sample(track_sample *sample) {
    track_record_free(&sample->record);
    track_result_free(&sample->result);
    free(sample->seed_is_true);
}

/* The report shows the first event that succeeded, whichever thread got there first. */
static void offer_sample(run_job *job, track_sample *event) {
    if (!job->session.options->report || (job->sample.prefix && job->sample.index < event->index))
        return;
    track_sample earlier = job->sample;
    job->sample = *event;
    *event = earlier;
}

static void handle_event(run_job *job, size_t index) {
    track_sample event = {.prefix = job->session.events.prefixes[index], .index = index};
    track_summary summary = {0};
    bool succeeded = process(job, &event, &summary);
    pthread_mutex_lock(&job->lock);
    if (succeeded) {
        track_summary_add(&job->summary, &summary);
    } else {
        job->summary.failed++;
        progress_clear(&job->progress);
        track_print_error();
    }
    if (summary.done)
        offer_sample(job, &event);
    progress_advance(&job->progress, 1);
    pthread_mutex_unlock(&job->lock);
    free_sample(&event);
}

static void work(void *context, size_t worker) {
    (void)worker;
    run_job *job = context;
    const track_place place = track_ranks_place();
    while (!stop_signal) {
        size_t index = job->next++ * (size_t)place.count + (size_t)place.rank;
        if (index >= job->session.events.count)
            break;
        handle_event(job, index);
    }
}

static bool run_share(run_job *job) {
    const track_options *options = job->session.options;
    const track_place place = track_ranks_place();
    size_t share = (job->session.events.count + (size_t)(place.count - 1 - place.rank)) / (size_t)place.count;
    size_t workers = track_file_worker_count(options, share);
    job->streams = track_stream_pool_create(&job->session.devices, options->streams[0], workers);
    if (!job->streams)
        return false;
    snprintf(job->summary.devices, sizeof job->summary.devices, "%s", job->session.devices.names);
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    progress_start(&job->progress, "events", share);
    double start = monotonic_seconds();
    bool succeeded = track_run_workers(workers, work, job);
    job->summary.seconds = monotonic_seconds() - start;
    job->summary.signal = stop_signal;
    progress_clear(&job->progress);
    track_stream_pool_destroy(job->streams);
    return succeeded;
}

static void gather_summaries(track_summary *summary) {
    track_summary *parts = track_ranks_gather(summary, sizeof *summary);
    *summary = (track_summary){0};
    for (int rank = 0; rank < track_ranks_place().count; rank++)
        track_summary_add(summary, &parts[rank]);
    free(parts);
}

static void print_line(FILE *stream, const char *label, const char *text) {
    fprintf(stream, "%-15s %s\n", label, text);
}

static bool write_report(const run_job *job) {
    const char *path = job->session.options->report;
    if (path && job->summary.done)
        return track_report_write(&job->session, &job->summary, &job->sample);
    /* An empty page must not replace an earlier run's. */
    if (path)
        fprintf(stderr, "weft-track: %s was not written, because no event was reconstructed%s\n", path,
                job->summary.skipped ? "; leave out --resume for a report" : "");
    return true;
}

static bool present(const run_job *job, bool ran_everywhere) {
    const track_session *session = &job->session;
    if (!ran_everywhere && !job->summary.done)
        return true;
    track_summary_describe(&job->summary, session->events.count, stdout, print_line);
    print_line(stdout, "output",
               session->options->out ? session->options->out : "none; give --out DIR to keep the seeds");
    if (job->summary.signal && session->options->out)
        fputs("weft-track: interrupted; add --resume to go on\n", stderr);
    track_saved_settings_warn_of_old_results(session);
    return write_report(job);
}

static int run(run_job *job) {
    track_session *session = &job->session;
    bool is_first_rank = track_ranks_place().rank == 0;
    if (!track_ranks_agree(!is_first_rank || (track_saved_settings_check(session) &&
                                              track_check_writable(session->options->report))))
        return TRACK_EXIT_FAILED;
    bool has_devices = track_session_open_devices(session);
    /* The others follow rank 0, so that on a shared folder they find its settings and leave them alone. */
    if (!track_ranks_agree(!is_first_rank || !has_devices || track_saved_settings_write(session)))
        return TRACK_EXIT_FAILED;
    bool ran = track_ranks_agree(has_devices && (is_first_rank || track_saved_settings_write(session)) &&
                                 run_share(job));
    gather_summaries(&job->summary);
    bool presented = track_ranks_agree(!is_first_rank || present(job, ran));
    if (job->summary.signal)
        return TRACK_EXIT_SIGNAL + job->summary.signal;
    return ran && presented && !job->summary.failed && !session->bad_input_count ? TRACK_EXIT_OK
                                                                                 : TRACK_EXIT_FAILED;
}

int track_command_run(const track_options *options) {
    run_job job = {.session.options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    int status = track_session_open(&job.session) ? run(&job) : TRACK_EXIT_FAILED;
    free_sample(&job.sample);
    track_session_close(&job.session);
    return status;
}
