/* The tables that the summary and the page share. */
#ifndef WEFT_PROFILE_SHEETS_H
#define WEFT_PROFILE_SHEETS_H

#include "report.h"
#include "support/sheet.h"

typedef void sheet_writer(FILE *stream, const char *title, const sheet *table);

/* Writes each table that has rows: kernels, copies, calls, regions and memory. */
void write_overview(FILE *stream, const report *results, sheet_writer *write);

/* A table of counters has this heading, and then any number of entries. */
void begin_counter_sheet(sheet *table, const char *subject);
void add_counter_rows(sheet *table, const entry *self);

/* Such as "weft-track, rank 2: 1.50 s". */
void describe_run(const report *results, char *text, size_t size);

#endif
