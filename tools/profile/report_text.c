#include "sheets.h"

static void write_sheet(FILE *stream, const char *title, const sheet *table) {
    fprintf(stream, "\n%s\n", title);
    sheet_write_text(stream, table);
}

static void write_counters(FILE *stream, const char *title, const char *subject,
                           const struct entry_list *list) {
    sheet table = {0};
    begin_counter_sheet(&table, subject);
    for (size_t i = 0; i < list->count; i++)
        add_counter_rows(&table, list->items[i]);
    if (sheet_has_rows(&table))
        write_sheet(stream, title, &table);
    sheet_free(&table);
}

static void write_note(void *stream, const char *note) {
    fputs("\nNote: ", stream);
    write_plain_text(stream, note);
    fputc('\n', stream);
}

void report_write_text(FILE *stream, const report *self) {
    char run[256];
    describe_run(self, run, sizeof run);
    fputs("\nProfile of ", stream);
    write_plain_text(stream, run);
    fputc('\n', stream);
    write_overview(stream, self, write_sheet);
    write_counters(stream, "Kernels by thread", "kernel and thread", &self->lists[SITE_KERNEL]);
    write_counters(stream, "Regions by thread, inclusive", "region and thread", &self->lists[SITE_REGION]);
    report_visit_notes(self, write_note, stream);
}
