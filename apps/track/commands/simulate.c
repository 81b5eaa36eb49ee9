#include "commands.h"

#include "../failure.h"
#include "../ranks/ranks.h"
#include "output.h"
#include "session.h"
#include "support/progress.h"
#include "track/io/write.h"
#include "track/simulate/simulate.h"
#include "workers.h"

#include <inttypes.h>

typedef struct simulation_job {
    const track_options *options;
    track_detector detector;
    uint64_t event_count;
    _Atomic uint64_t next;
    track_first_error error;
    progress_bar progress;
} simulation_job;

static bool simulate_one(const simulation_job *job, uint64_t number) {
    const track_options *options = job->options;
    const track_simulation simulation = {options->seed, options->pileup, options->settings.cuts.field};
    track_record record = {0};
    char prefix[PATH_MAX];
    bool succeeded = track_check(track_format_path(prefix, "%s/event%09" PRIu64, options->out, number)) &&
                     track_check(track_simulate_event(&record, &job->detector, simulation, number)) &&
                     track_check(track_write_record(prefix, &job->detector, &record));
    track_record_free(&record);
    return succeeded;
}

static void work(void *context, size_t worker) {
    (void)worker;
    simulation_job *job = context;
    const track_place place = track_ranks_place();
    while (!job->error.is_set) {
        uint64_t number = job->next++ * (uint64_t)place.count + (uint64_t)place.rank;
        if (number >= job->event_count)
            break;
        if (!simulate_one(job, number))
            track_keep_first_error(&job->error);
        progress_advance(&job->progress, (uint64_t)place.count);
    }
}

static bool write_detector(const simulation_job *job) {
    char path[PATH_MAX];
    return track_make_folder(job->options->out) &&
           track_check(track_format_path(path, "%s/detectors.csv", job->options->out)) &&
           (track_ranks_place().rank != 0 || track_check(track_write_detector(path, &job->detector)));
}

int track_command_simulate(const track_options *options) {
    simulation_job job = {.options = options, .event_count = options->events ? options->events : 1};
    progress_start(&job.progress, "events", job.event_count);
    bool succeeded = track_check(track_simulate_detector(&job.detector, &options->settings)) &&
                     write_detector(&job) &&
                     track_run_workers(track_file_worker_count(options, job.event_count), work, &job) &&
                     track_check_first_error(&job.error);
    progress_clear(&job.progress);
    track_detector_free(&job.detector);
    if (!track_ranks_agree(succeeded))
        return TRACK_EXIT_FAILED;
    if (track_ranks_place().rank == 0)
        printf("wrote %" PRIu64 " event%s at a pile-up of %g to %s\n", job.event_count,
               job.event_count == 1 ? "" : "s", options->pileup, options->out);
    return TRACK_EXIT_OK;
}
