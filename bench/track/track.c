/* The tracker against a plain search, and its time as events get denser. */
#include "bench.h"
#include "track/base/error.h"
#include "track/event/paths.h"
#include "track/oracle/oracle.h"
#include "track/pipeline/pipeline.h"
#include "track/simulate/simulate.h"

#include <stdlib.h>

typedef struct workload {
    track_settings settings;
    track_geometry geometry;
    track_record record;
    track_engine *engine;
    track_input *input;
    track_stream *stream;
    track_result first; /* the stream keeps it, since no later run asks for a result */
    size_t seed_count, plain_seed_count;
} workload;

static void require(bool succeeded) {
    if (!succeeded)
        bench_fail("%s", track_error_message());
}

static void simulate(workload *work, double pileup) {
    const track_simulation simulation = {.seed = 1, .pileup = pileup, .field = work->settings.cuts.field};
    require(track_simulate_detector(&work->geometry, &work->settings) &&
            track_simulate_event(&work->record, &work->geometry.detector, simulation, 0) &&
            track_record_select(&work->record, &work->geometry.detector, &work->settings));
}

static void read_event(workload *work, const char *prefix) {
    char detector[PATH_MAX];
    require(track_find_detector_file(prefix, detector) && track_geometry_read(&work->geometry, detector) &&
            track_geometry_apply(&work->geometry, &work->settings) &&
            track_record_read(&work->record, prefix, &work->geometry, &work->settings, false));
}

static void start(workload *work) {
    BENCH_OK(track_engine_create(bench_device, &work->geometry.detector, &work->settings.cuts,
                                 (track_engine_options){0}, &work->engine));
    BENCH_OK(track_input_create(work->engine, &work->input));
    BENCH_OK(track_input_set(work->input, &work->record.event));
    BENCH_OK(track_stream_create(work->engine, &work->stream));
    BENCH_OK(track_stream_submit(work->stream, work->input, true));
    BENCH_OK(track_stream_finish(work->stream, &work->seed_count));
    BENCH_OK(track_stream_result(work->stream, &work->first));
}

static void stop(workload *work) {
    track_stream_destroy(work->stream);
    track_input_destroy(work->input);
    track_engine_destroy(work->engine);
    track_record_free(&work->record);
    track_geometry_free(&work->geometry);
}

static void reconstruct(void *context) {
    workload *work = context;
    BENCH_OK(track_stream_submit(work->stream, work->input, false));
    BENCH_OK(track_stream_finish(work->stream, &work->seed_count));
}

/* It is given the points, so it is spared the clustering and the parameters that our time includes. */
static void search_plainly(void *context) {
    workload *work = context;
    track_result result = work->first;
    oracle_search(&work->settings.cuts, &result);
    work->plain_seed_count = result.seed_count;
    free(result.seeds);
}

static bool seeds_repeat(void *context) {
    const workload *work = context;
    return work->seed_count > 0 && work->seed_count == work->first.seed_count;
}

static bool seeds_agree(void *context) {
    const workload *work = context;
    return seeds_repeat(context) && work->seed_count == work->plain_seed_count;
}

static void compare_with_plain_search(void) {
    const char *name = "cells to seeds", *prefix = getenv("WEFT_BENCH_EVENT");
    if (!bench_wants(name))
        return;
    workload work = {.settings = track_default_settings()};
    if (prefix)
        read_event(&work, prefix);
    else
        simulate(&work, (double)bench_size(TRACK_DEFAULT_PILEUP, 5));
    start(&work);
    bench_run(&(bench_case){.name = name,
                            .ours = reconstruct,
                            .baseline = search_plainly,
                            .baseline_name = "plain search",
                            .check = seeds_agree,
                            .context = &work,
                            .target = 0.2});
    stop(&work);
}

static void measure_density(int density) {
    enum { SAMPLED_MIDDLES = 1000 };
    char name[96];
    (void)snprintf(name, sizeof name, "density x%02d", density);
    if (!bench_wants(name))
        return;
    workload work = {.settings = track_default_settings()};
    simulate(&work, (double)bench_size(TRACK_DEFAULT_PILEUP, 1) * density);
    start(&work);
    const oracle_counts counts = oracle_estimate_counts(&work.settings.cuts, &work.first, SAMPLED_MIDDLES);
    (void)snprintf(name, sizeof name, "density x%02d: %.2g doublets, %.2g triplets", density, counts.doublets,
                   counts.triplets);
    bench_run(&(bench_case){.name = name, .ours = reconstruct, .check = seeds_repeat, .context = &work});
    stop(&work);
}

BENCH_GROUP(track, "the tracker, on a simulated event or the one whose prefix is in $WEFT_BENCH_EVENT") {
    static const int densities[] = {1, 2, 5, 10};
    compare_with_plain_search();
    for (size_t k = 0; k < sizeof densities / sizeof *densities; k++)
        measure_density(densities[k]);
}
