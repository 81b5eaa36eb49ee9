#include "sheets.h"

#include "settings.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

static void add_name(sheet *table, const entry *self) {
    sheet_add(table, "%s", *self->where->name ? self->where->name : "(no name)");
    sheet_indent(table, self->depth);
}

static void add_number(sheet *table, int decimals, double value, const char *unit) {
    if (isfinite(value))
        sheet_add(table, "%.*f%s", decimals, value, unit);
    else
        sheet_add(table, "-");
}

static void add_times(sheet *table, const entry *self) {
    const double times[] = {self->mean, self->median, self->minimum, self->maximum, self->deviation};
    sheet_add_nanoseconds(table, self->total);
    sheet_add(table, "%" PRIu64, self->count);
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        sheet_add_nanoseconds(table, times[i]);
}

#define TIMES "total|count|mean|median|min|max|std dev"

static void add_command(sheet *table, const entry *self) {
    sheet_add(table, "%s", self->where->device);
    add_number(table, 1, 100 * self->share, "%");
    add_times(table, self);
    sheet_add(table, "%" PRIu64, self->timed_count);
    if (self->where->kind == SITE_COPY) {
        sheet_add_bytes(table, (double)self->bytes);
        add_number(table, 2, (double)self->bytes / self->total, "");
    }
}

static void add_call(sheet *table, const entry *self) {
    sheet_add(table, "%s", self->where->device);
    add_times(table, self);
}

static void add_region(sheet *table, const entry *self) {
    sheet_add_nanoseconds(table, self->exclusive);
    add_times(table, self);
}

static void add_memory(sheet *table, const entry *self) {
    sheet_add(table, "%s", self->where->device);
    sheet_add_bytes(table, (double)self->peak_bytes);
    sheet_add_bytes(table, (double)self->live_bytes);
    sheet_add(table, "%" PRIu64, self->count);
}

void write_overview(FILE *stream, const report *results, sheet_writer *write) {
    static const struct {
        site_kind kind;
        const char *title, *heading;
        void (*add)(sheet *table, const entry *self);
    } tables[] = {
        {SITE_KERNEL, "Kernels", "kernel|device|share|" TIMES "|timed", add_command},
        {SITE_COPY, "Copies", "direction|device|share|" TIMES "|timed|bytes|GB/s", add_command},
        {SITE_GRAPH, "Graph launches, on the host", "graph|device|" TIMES, add_call},
        {SITE_WAIT, "Waits", "for|device|" TIMES, add_call},
        {SITE_REGION, "Regions", "region|exclusive|" TIMES, add_region},
        {SITE_RESOURCE, "Memory", "resource and label|device|high-water mark|at the end|allocations",
         add_memory},
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const struct entry_list *list = &results->lists[tables[i].kind];
        sheet table = {0};
        sheet_add_all(&table, tables[i].heading);
        sheet_end_row(&table);
        for (size_t row = 0; row < list->count; row++) {
            add_name(&table, list->items[row]);
            tables[i].add(&table, list->items[row]);
            sheet_end_row(&table);
        }
        if (sheet_has_rows(&table))
            write(stream, tables[i].title, &table);
        sheet_free(&table);
    }
}

void begin_counter_sheet(sheet *table, const char *subject) {
    sheet_add(table, "%s", subject);
    sheet_add_all(table, "CPU time|page faults");
    for (size_t i = FIRST_CHOSEN_COUNTER; i < counters_named_count(); i++)
        sheet_add(table, "%s", counters[i].name);
    sheet_add(table, "imbalance");
    sheet_end_row(table);
}

static void add_figures(sheet *table, figures row) {
    sheet_add_nanoseconds(table, row.values[CPU_TIME]);
    for (size_t i = PAGE_FAULTS; i < counters_named_count(); i++) {
        if (isnan(row.values[i]))
            sheet_add(table, "unavailable");
        else if (row.coverage[i] < 0.995)
            sheet_add(table, "%.0f (%.2g%% covered)", row.values[i], 100 * row.coverage[i]);
        else
            sheet_add(table, "%.0f", row.values[i]);
    }
}

void add_counter_rows(sheet *table, const entry *self) {
    if (self->thread_count == 0)
        return;
    add_name(table, self);
    add_figures(table, entry_totals(self, false));
    add_number(table, 2, entry_imbalance(self), "");
    sheet_end_row(table);
    for (const thread_row *row = self->threads; row < self->threads + self->thread_count; row++) {
        sheet_add(table, "[%ld %s]", row->tid, row->name);
        sheet_indent(table, self->depth + 1);
        add_figures(table, figures_of(row->counts));
        sheet_end_row(table);
    }
}

void describe_run(const report *results, char *text, size_t size) {
    char rank[32] = "", time[32];
    if (settings.rank >= 0)
        snprintf(rank, sizeof rank, ", rank %ld", settings.rank);
    format_nanoseconds(time, sizeof time, (double)results->nanoseconds);
    snprintf(text, size, "%s%s: %s", program_invocation_short_name, rank, time);
}
