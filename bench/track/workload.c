#include "workload.h"

#include "bench.h"
#include "track/base/error.h"
#include "track/io/paths.h"

#include <stdlib.h>

static void require(bool succeeded) {
    if (!succeeded)
        bench_fail("%s", track_error_message());
}

void workload_simulate(workload *work, double pileup) {
    const track_simulation simulation = {.seed = 1, .pileup = pileup, .field = work->settings.cuts.field};
    require(track_simulate_detector(&work->geometry, &work->settings) &&
            track_simulate_event(&work->record, &work->geometry.detector, simulation, 0) &&
            track_record_select(&work->record, &work->geometry.detector, &work->settings));
}

static void workload_read(workload *work, const char *prefix) {
    char detector[PATH_MAX];
    require(track_find_detector_file(prefix, detector) && track_geometry_read(&work->geometry, detector) &&
            track_geometry_apply(&work->geometry, &work->settings) &&
            track_record_read(&work->record, prefix, &work->geometry, &work->settings, false));
}

void workload_choose(workload *work) {
    const char *prefix = getenv("WEFT_BENCH_EVENT");
    if (prefix)
        workload_read(work, prefix);
    else
        workload_simulate(work, (double)bench_size(TRACK_DEFAULT_PILEUP, 5));
}

void workload_start(workload *work) {
    BENCH_OK(track_engine_create(bench_device, &work->geometry.detector, &work->settings.cuts,
                                 (track_engine_options){0}, &work->engine));
    BENCH_OK(track_input_create(work->engine, &work->input));
    BENCH_OK(track_input_set(work->input, &work->record.event));
    BENCH_OK(track_stream_create(work->engine, &work->stream));
    BENCH_OK(track_stream_submit(work->stream, work->input, true));
    BENCH_OK(track_stream_finish(work->stream, &work->seed_count));
    BENCH_OK(track_stream_result(work->stream, &work->first));
}

void workload_stop(workload *work) {
    track_stream_destroy(work->stream);
    track_input_destroy(work->input);
    track_engine_destroy(work->engine);
    track_record_free(&work->record);
    track_geometry_free(&work->geometry);
}

void workload_reconstruct(void *context) {
    workload *work = context;
    BENCH_OK(track_stream_submit(work->stream, work->input, false));
    BENCH_OK(track_stream_finish(work->stream, &work->seed_count));
}

bool workload_seeds_repeat(void *context) {
    const workload *work = context;
    return work->seed_count > 0 && work->seed_count == work->first.seed_count;
}
