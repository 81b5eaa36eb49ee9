#include "report.h"
#include "settings.h"
#include "support/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static void write_value(FILE *stream, double value) {
    if (isfinite(value))
        fprintf(stream, "%.15g", value);
    else
        fputs("null", stream);
}

static void write_number(FILE *stream, const char *key, double value) {
    fprintf(stream, ", \"%s\": ", key);
    write_value(stream, value);
}

static void write_count(FILE *stream, const char *key, uint64_t value) {
    fprintf(stream, ", \"%s\": %" PRIu64, key, value);
}

static void write_text(FILE *stream, const char *key, const char *text) {
    fprintf(stream, ", \"%s\": ", key);
    write_json_string(stream, text);
}

static void write_by_counter(FILE *stream, const char *key, const double *values) {
    fprintf(stream, ", \"%s\": {", key);
    for (size_t i = 0; i < counters_named_count(); i++) {
        fputs(i ? ", " : "", stream);
        write_json_string(stream, counters[i].name);
        fputs(": ", stream);
        write_value(stream, values[i]);
    }
    fputc('}', stream);
}

static void write_figures(FILE *stream, const entry *owner, figures whole, figures exclusive) {
    write_by_counter(stream, "counters", whole.values);
    write_by_counter(stream, "coverage", whole.coverage);
    if (owner->where->kind == SITE_REGION)
        write_by_counter(stream, "exclusive_counters", exclusive.values);
}

static void write_threads(FILE *stream, const entry *self) {
    if (self->thread_count > 0) {
        write_number(stream, "imbalance", entry_imbalance(self));
        write_figures(stream, self, entry_totals(self, false), entry_totals(self, true));
    }
    fputs(", \"threads\": [", stream);
    for (const thread_row *row = self->threads; row && row < self->threads + self->thread_count; row++) {
        fprintf(stream, "%s\n      {\"tid\": %ld", row > self->threads ? "," : "", row->tid);
        write_text(stream, "name", row->name);
        if (self->where->kind == SITE_KERNEL)
            write_count(stream, "shares", row->shares);
        write_figures(stream, self, figures_of(row->counts), figures_of(row->exclusive_counts));
        fputc('}', stream);
    }
    fputc(']', stream);
}

static void write_times(FILE *stream, const entry *self) {
    write_count(stream, "timed", self->timed_count);
    write_number(stream, "total_ns", self->total);
    write_number(stream, "mean_ns", self->mean);
    write_number(stream, "median_ns", self->median);
    write_number(stream, "min_ns", self->minimum);
    write_number(stream, "max_ns", self->maximum);
    write_number(stream, "stddev_ns", self->deviation);
}

static void write_path(FILE *stream, const entry *self) {
    if (self->parent) {
        write_path(stream, self->parent);
        fputs(", ", stream);
    }
    write_json_string(stream, self->where->name);
}

static void write_memory(FILE *stream, const entry *self) {
    const site *resource = self->parent ? self->parent->where : self->where;
    fputs("{\"resource\": ", stream);
    write_json_string(stream, resource->name);
    write_text(stream, "device", resource->device);
    if (self->parent)
        write_text(stream, "label", self->where->name);
    write_count(stream, "count", self->count);
    write_count(stream, "peak_bytes", self->peak_bytes);
    write_count(stream, "live_bytes", self->live_bytes);
    fputc('}', stream);
}

static void write_activity(FILE *stream, const entry *self) {
    site_kind kind = self->where->kind;
    fputs("{\"name\": ", stream);
    write_json_string(stream, self->where->name);
    if (kind == SITE_REGION) {
        fputs(", \"path\": [", stream);
        write_path(stream, self);
        fputc(']', stream);
        write_number(stream, "exclusive_ns", self->exclusive);
    } else {
        write_text(stream, "device", self->where->device);
    }
    write_count(stream, "count", self->count);
    write_times(stream, self);
    if (kind == SITE_KERNEL || kind == SITE_COPY) {
        write_number(stream, "share", self->share);
        write_count(stream, "in_graphs", self->count_in_graphs);
    }
    if (kind == SITE_COPY) {
        write_count(stream, "bytes", self->bytes);
        write_number(stream, "bytes_per_s", (double)self->bytes / self->total * 1e9);
    }
    if (kind == SITE_KERNEL || kind == SITE_REGION)
        write_threads(stream, self);
    fputc('}', stream);
}

static void write_list(FILE *stream, const char *key, const struct entry_list *list,
                       void (*write)(FILE *, const entry *)) {
    fprintf(stream, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < list->count; i++) {
        fputs(i ? ",\n    " : "\n    ", stream);
        write(stream, list->items[i]);
    }
    fputc(']', stream);
}

typedef struct note_list {
    FILE *stream;
    size_t count;
} note_list;

static void write_note(void *context, const char *note) {
    note_list *list = context;
    fputs(list->count++ ? ",\n    " : "\n    ", list->stream);
    write_json_string(list->stream, note);
}

void report_write_json(FILE *stream, const report *self) {
    fprintf(stream, "{\n  \"version\": %d", REPORT_VERSION);
    write_text(stream, "program", program_invocation_short_name);
    write_count(stream, "pid", (uint64_t)getpid());
    write_number(stream, "rank", settings.rank < 0 ? NAN : (double)settings.rank);
    write_count(stream, "wall_ns", self->nanoseconds);
    fputs(",\n  \"counters\": [", stream);
    for (size_t i = 0; i < counters_named_count(); i++) {
        fputs(i ? ", {\"name\": " : "{\"name\": ", stream);
        write_json_string(stream, counters[i].name);
        if (*counters[i].reason)
            write_text(stream, "unavailable", counters[i].reason);
        fputc('}', stream);
    }
    fputc(']', stream);
    write_list(stream, "kernels", &self->lists[SITE_KERNEL], write_activity);
    write_list(stream, "copies", &self->lists[SITE_COPY], write_activity);
    write_list(stream, "graphs", &self->lists[SITE_GRAPH], write_activity);
    write_list(stream, "waits", &self->lists[SITE_WAIT], write_activity);
    write_list(stream, "regions", &self->lists[SITE_REGION], write_activity);
    write_list(stream, "memory", &self->lists[SITE_RESOURCE], write_memory);
    fputs(",\n  \"notes\": [", stream);
    report_visit_notes(self, write_note, &(note_list){.stream = stream});
    fputs("]\n}\n", stream);
}
