#include "summary.h"

#include "../ranks/ranks.h"
#include "track_lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { LINE_BYTES = 2 * TRACK_DEVICES_TEXT_BYTES };

const char *const track_step_names[TRACK_STEPS] = {"reading", "reconstructing", "scoring", "writing"};

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t capacity, const char *format,
                                                         ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, capacity - length, format, arguments);
    va_end(arguments);
}

void track_summary_add(track_summary *total, const track_summary *part) {
    total->done += part->done;
    total->skipped += part->skipped;
    total->failed += part->failed;
    total->without_cells += part->without_cells;
    total->cells += part->cells;
    total->points += part->points;
    total->seeds += part->seeds;
    total->tracks += part->tracks;
    total->vertices += part->vertices;
    total->hits += part->hits;
    total->assigned_hits += part->assigned_hits;
    total->seconds = fmax(total->seconds, part->seconds);
    for (int step = 0; step < TRACK_STEPS; step++)
        total->step_seconds[step] += part->step_seconds[step];
    total->signal = total->signal ? total->signal : part->signal;
    if (!strstr(total->devices, part->devices))
        append(total->devices, sizeof total->devices, "%s%s", total->devices[0] ? "," : "", part->devices);
    track_score_add(&total->score, &part->score);
    track_quality_add(&total->quality, &part->quality);
    track_census_add(&total->census, &part->census);
}

static const char *describe_events(char *text, const track_summary *summary, size_t event_count) {
    uint64_t untouched = event_count - summary->done - summary->skipped - summary->failed;
    snprintf(text, LINE_BYTES, "%" PRIu64 " reconstructed", summary->done);
    if (summary->skipped)
        append(text, LINE_BYTES, ", %" PRIu64 " skipped as finished", summary->skipped);
    if (summary->failed)
        append(text, LINE_BYTES, ", %" PRIu64 " failed", summary->failed);
    if (untouched)
        append(text, LINE_BYTES, ", %" PRIu64 " not started", untouched);
    const uint64_t scored = summary->score.events + summary->quality.events;
    if (scored && scored != summary->done)
        append(text, LINE_BYTES, ", %" PRIu64 " scored", scored);
    return text;
}

static const char *describe_count(char *text, uint64_t count) {
    snprintf(text, LINE_BYTES, "%" PRIu64, count);
    return text;
}

static const char *describe_fraction(char *text, track_fraction fraction, const char *noun) {
    if (fraction.counted)
        snprintf(text, LINE_BYTES, "%.1f%% (%" PRIu64 "/%" PRIu64 " %s)",
                 100.0 * (double)fraction.found / (double)fraction.counted, fraction.found, fraction.counted,
                 noun);
    else
        snprintf(text, LINE_BYTES, "undefined (no %s)", noun);
    return text;
}

static void describe_seeds(const track_summary *summary, FILE *stream, track_line_writer *write_line) {
    char text[LINE_BYTES];
    write_line(stream, "seeds", describe_count(text, summary->seeds));
    if (!summary->score.events)
        return;
    write_line(stream, "efficiency", describe_fraction(text, summary->score.efficiency, "counted particles"));
    write_line(stream, "fake rate", describe_fraction(text, track_fake_rate(&summary->score), "seeds"));
    write_line(stream, "duplicate rate",
               describe_fraction(text, track_duplicate_rate(&summary->score), "true seeds"));
}

static void describe_tracks(const track_summary *summary, const track_settings *settings, FILE *stream,
                            track_line_writer *write_line) {
    char text[LINE_BYTES];
    write_line(stream, "tracks", describe_count(text, summary->tracks));
    write_line(stream, "on tracks",
               describe_fraction(text, (track_fraction){summary->assigned_hits, summary->hits}, "hits"));
    write_line(stream, "vertices", describe_count(text, summary->vertices));
    if (summary->quality.events)
        track_quality_describe(&summary->quality, settings, stream, write_line);
}

void track_summary_describe(const track_summary *summary, const track_run_facts *run, FILE *stream,
                            track_line_writer *write_line) {
    char text[LINE_BYTES];
    write_line(stream, "device", summary->devices[0] ? summary->devices : "none");
    if (track_ranks_place().count > 1)
        write_line(stream, "ranks", describe_count(text, (uint64_t)track_ranks_place().count));
    write_line(stream, "events", describe_events(text, summary, run->event_count));
    if (!summary->done)
        return;
    if (summary->without_cells) {
        snprintf(text, sizeof text, "%" PRIu64 " event%s, for lack of a cells file", summary->without_cells,
                 summary->without_cells == 1 ? "" : "s");
        write_line(stream, "from hits", text);
    }
    if (run->detector_note && run->detector_note[0])
        write_line(stream, "detector", run->detector_note);
    const char *label = NULL, *note = NULL;
    for (size_t i = 0; (note = weft_tracker_note(run->tracker, i, &label)); i++)
        write_line(stream, label, note);
    if (summary->cells)
        write_line(stream, "cells", describe_count(text, summary->cells));
    write_line(stream, "spacepoints", describe_count(text, summary->points));
    if (run->settings->to == TRACK_TO_TRACKS)
        describe_tracks(summary, run->settings, stream, write_line);
    else
        describe_seeds(summary, stream, write_line);
    snprintf(text, sizeof text, "%.3f s, %.1f events/s including the files", summary->seconds,
             (double)summary->done / summary->seconds);
    write_line(stream, "time", text);
    text[0] = '\0';
    for (int step = 0; step < TRACK_STEPS; step++)
        append(text, sizeof text, "%s%s %.1f", step ? ", " : "", track_step_names[step],
               1e3 * summary->step_seconds[step] / (double)summary->done);
    write_line(stream, "ms per event", text);
}
