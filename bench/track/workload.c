#include "workload.h"

#include "bench.h"
#include "track/io/paths.h"
#include "track/io/read.h"

#include <stdlib.h>

void workload_simulate(workload *work, double pileup) {
    const track_simulation simulation = {.seed = 1, .pileup = pileup, .field = work->settings.cuts.field};
    BENCH_OK(track_simulate_detector(&work->detector, &work->settings));
    BENCH_OK(track_simulate_event(&work->record, &work->detector, simulation, 0));
}

static void workload_read(workload *work, const char *prefix) {
    char path[PATH_MAX];
    BENCH_OK(track_find_detector_file(prefix, path));
    BENCH_OK(track_detector_read(&work->detector, path));
    BENCH_OK(track_detector_apply(&work->detector, &work->settings));
    BENCH_OK(track_record_read(&work->record, prefix, &work->detector, &work->settings, false));
}

void workload_choose(workload *work) {
    const char *prefix = getenv("WEFT_BENCH_EVENT");
    if (prefix)
        workload_read(work, prefix);
    else
        workload_simulate(work, (double)bench_size(TRACK_DEFAULT_PILEUP, 5));
}

void workload_start(workload *work) {
    const weft_track_event event = track_record_event(&work->record);
    weft_track_result *result = NULL;
    BENCH_OK(weft_tracker_open(bench_device, &work->detector, &work->settings, NULL, &work->tracker));
    BENCH_OK(weft_track_stream_create(work->tracker, &work->stream));
    BENCH_OK(weft_track_stream_submit(work->stream, &event));
    BENCH_OK(weft_track_stream_take(work->stream, &result));
    BENCH_OK(weft_track_stream_copy_input(work->stream, &work->rows));
    work->first = oracle_result_from(result);
    weft_track_result_destroy(result);
}

void workload_stop(workload *work) {
    weft_track_stream_destroy(work->stream);
    weft_table_destroy(NULL, work->rows);
    weft_tracker_close(work->tracker);
    oracle_free(&work->first);
    track_record_free(&work->record);
    track_detector_free(&work->detector);
}

void workload_reconstruct(void *context) {
    workload *work = context;
    const weft_track_event event = {.size = sizeof event,
                                    .cells = work->record.cells ? work->rows : NULL,
                                    .hits = work->record.cells ? NULL : work->rows,
                                    .is_sorted = true,
                                    .is_count_only = true};
    BENCH_OK(weft_track_stream_submit(work->stream, &event));
    BENCH_OK(weft_track_stream_wait(work->stream));
    BENCH_OK(weft_track_stream_count(work->stream, "seeds", &work->seed_count));
}

bool workload_seeds_repeat(void *context) {
    const workload *work = context;
    return work->seed_count > 0 && work->seed_count == work->first.seed_count;
}
