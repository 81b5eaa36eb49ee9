#include "commands.h"

#include "../failure.h"
#include "../ranks/ranks.h"
#include "output.h"
#include "saved_settings.h"
#include "support/escape.h"
#include "timing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { JSON_VERSION = 1 };
static const double MIB = 1 << 20;

typedef struct bench_row {
    uint64_t streams;
    track_timing timing;
    double events_per_second, deviation;
} bench_row;

typedef struct benchmark {
    track_session session;
    track_workload workload;
    double found_per_event; /* seeds or tracks */
    bench_row rows[TRACK_MAX_STREAM_COUNTS];
    size_t row_count;
} benchmark;

static double gather_found_per_event(const benchmark *bench) {
    uint64_t *found_counts = track_ranks_gather(&bench->workload.found_count, sizeof *found_counts), sum = 0;
    size_t event_count = bench->session.events.count;
    /* Ranks beyond the number of events only repeat some. */
    for (size_t rank = 0; rank < (size_t)track_ranks_place().count && rank < event_count; rank++)
        sum += found_counts[rank];
    free(found_counts);
    return (double)sum / (double)event_count;
}

static void add_timing(track_timing *total, const track_timing *part) {
    total->seconds = fmax(total->seconds, part->seconds);
    total->events += part->events;
    for (int i = 0; i < TRACK_INTERVALS; i++)
        total->interval_rates[i] += part->interval_rates[i];
    total->in_flight = part->in_flight > total->in_flight ? part->in_flight : total->in_flight;
    total->stream_bytes = part->stream_bytes > total->stream_bytes ? part->stream_bytes : total->stream_bytes;
    total->host_bytes += part->host_bytes;
    total->host_growth += part->host_growth;
    total->device_growth += part->device_growth;
}

static double standard_deviation(const double *values, int count) {
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean += values[i] / count;
    for (int i = 0; i < count; i++)
        variance += (values[i] - mean) * (values[i] - mean) / (count - 1);
    return sqrt(variance);
}

static bool measure_row(const benchmark *bench, bench_row *row) {
    track_timing mine = {0};
    if (!track_ranks_agree(track_time_streams(&bench->session, &bench->workload, row->streams, &mine)))
        return false;
    track_timing *parts = track_ranks_gather(&mine, sizeof mine);
    for (int rank = 0; rank < track_ranks_place().count; rank++)
        add_timing(&row->timing, &parts[rank]);
    free(parts);
    row->events_per_second = row->timing.events / row->timing.seconds;
    row->deviation = standard_deviation(row->timing.interval_rates, TRACK_INTERVALS);
    return true;
}

static void print_heading(const benchmark *bench) {
    const track_devices *devices = &bench->session.devices;
    for (size_t i = 0; i < devices->count; i++)
        printf("%s (%s), ", devices->list[i].info.name, devices->list[i].info.description);
    if (track_ranks_place().count > 1)
        printf("%d ranks, ", track_ranks_place().count);
    printf("%zu event%s\n%7s %9s %12s %10s %12s %11s\n", bench->session.events.count,
           bench->session.events.count == 1 ? "" : "s", "streams", "in flight", "events/s", "stddev",
           bench->session.options->settings.to == TRACK_TO_TRACKS ? "tracks/event" : "seeds/event",
           "MiB/stream");
}

static void print_row(const benchmark *bench, const bench_row *row) {
    const track_timing *timing = &row->timing;
    printf("%7" PRIu64 " %9" PRIu64 " %12.2f %10.2f %12.1f %11.1f\n", row->streams, timing->in_flight,
           row->events_per_second, row->deviation, bench->found_per_event,
           (double)timing->stream_bytes / MIB);
    if (bench->session.options->soak)
        printf("        soak: %.0f events in %.1f s, each equal to its first result; host memory %.1f MiB "
               "%+.2f, device "
               "tables %+.2f\n",
               timing->events, timing->seconds, (double)timing->host_bytes / MIB,
               (double)timing->host_growth / MIB, (double)timing->device_growth / MIB);
    (void)fflush(stdout);
}

static const char *json_truth(bool value) {
    return value ? "true" : "false";
}

static const char *found_name(const benchmark *bench) {
    return track_counted_names(bench->session.options->settings.to)[0];
}

static void write_json_row(FILE *stream, const benchmark *bench, const bench_row *row) {
    const track_timing *timing = &row->timing;
    fprintf(stream,
            "    {\"streams\": %" PRIu64
            ", \"events_per_s\": %.9g, \"stddev\": %.9g, \"%s_per_event\": %.12g,\n"
            "     \"in_flight\": %" PRIu64
            ", \"events\": %.12g, \"seconds\": %.9g, \"device_bytes_per_stream\": %" PRIu64 ",\n"
            "     \"host_bytes\": %" PRId64 ", \"host_growth_bytes\": %" PRId64
            ", \"device_growth_bytes\": %" PRId64 ", \"intervals\": %d}",
            row->streams, row->events_per_second, row->deviation, found_name(bench), bench->found_per_event,
            timing->in_flight, timing->events, timing->seconds, timing->stream_bytes, timing->host_bytes,
            timing->host_growth, timing->device_growth, TRACK_INTERVALS);
}

static bool write_json(const benchmark *bench) {
    const track_options *options = bench->session.options;
    const track_devices *devices = &bench->session.devices;
    atomic_file file;
    if (!track_file_open(&file, options->json))
        return false;
    fprintf(file.stream, "{\n  \"version\": %d,\n  \"device\": ", JSON_VERSION);
    write_json_string(file.stream, devices->names);
    for (size_t i = 0; i < devices->count; i++) {
        fputs(i ? ", " : ",\n  \"hardware\": [", file.stream);
        write_json_string(file.stream, devices->list[i].info.description);
    }
    fprintf(file.stream,
            "],\n  \"ranks\": %d,\n  \"input_events\": %zu,\n  \"graphs\": %s,\n  \"pools\": %s,\n  "
            "\"soak\": %s,\n",
            track_ranks_place().count, bench->session.events.count,
            json_truth(!options->tracker.without_graphs), json_truth(!options->tracker.without_pools),
            json_truth(options->soak));
    fprintf(file.stream, "  \"to\": \"%s\",\n  \"sorted\": %s,\n", found_name(bench),
            json_truth(!options->unsorted));
    for (size_t i = 0; i < bench->row_count; i++) {
        fputs(i ? ",\n" : "  \"runs\": [\n", file.stream);
        write_json_row(file.stream, bench, &bench->rows[i]);
    }
    fputs("\n  ]\n}\n", file.stream);
    return track_file_commit(&file, options->json);
}

static bool run_benchmark(benchmark *bench) {
    track_session *session = &bench->session;
    const track_options *options = session->options;
    bool is_first_rank = track_ranks_place().rank == 0;
    /* A figure for only some of the events that were asked for would mislead. */
    if (session->bad_input_count ||
        !track_ranks_agree(!is_first_rank ||
                           (track_saved_settings_check(session) && track_check_writable(options->json))) ||
        !track_ranks_agree(track_session_open_devices(session) &&
                           track_workload_load(&bench->workload, session)) ||
        !track_ranks_agree(!is_first_rank || track_saved_settings_write(session)))
        return false;
    session->is_quiet = true; /* each event has had its warnings while it was loaded */
    bench->found_per_event = gather_found_per_event(bench);
    if (is_first_rank)
        print_heading(bench);
    bench->row_count = options->stream_count ? options->stream_count : 1;
    for (size_t i = 0; i < bench->row_count; i++) {
        bench->rows[i].streams = options->stream_count ? options->streams[i] : 1;
        if (!measure_row(bench, &bench->rows[i]))
            return false;
        if (is_first_rank)
            print_row(bench, &bench->rows[i]);
    }
    return track_ranks_agree(!is_first_rank || !options->json || write_json(bench));
}

int track_command_bench(const track_options *options) {
    benchmark bench = {.session.options = options};
    bool succeeded = track_session_open(&bench.session) && run_benchmark(&bench);
    track_workload_free(&bench.workload);
    track_session_close(&bench.session);
    return succeeded ? TRACK_EXIT_OK : TRACK_EXIT_FAILED;
}
