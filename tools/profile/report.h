/* The results, gathered from all sites and threads, and the ways to write them. */
#ifndef WEFT_PROFILE_REPORT_H
#define WEFT_PROFILE_REPORT_H

#include "threads.h"

#include <stdio.h>

enum { REPORT_VERSION = 1 };

/* A value is NaN where it is unavailable. */
typedef struct figures {
    double values[MAX_COUNTERS], coverage[MAX_COUNTERS];
} figures;

typedef struct thread_row {
    long tid; /* 0 for a row that stands for several threads */
    char name[16];
    uint64_t shares;
    reading *counts, *exclusive_counts; /* they differ for regions */
} thread_row;

/* Times are in nanoseconds, and NaN if it was never timed. */
typedef struct entry {
    const site *where;
    struct entry *parent;
    unsigned depth;
    uint64_t count, count_in_graphs, timed_count, bytes;
    double share, total, exclusive, mean, median, minimum, maximum, deviation;
    uint64_t live_bytes, peak_bytes, costly_count;
    bool recurs;
    thread_row *threads; /* by thread id */
    size_t thread_count;
} entry;

typedef struct report {
    uint64_t nanoseconds;
    entry *entries; /* by the site's index */
    size_t entry_count;
    /* For each kind, largest first, with children after their parent. Labels are listed among resources. */
    struct entry_list {
        const entry **items;
        size_t count;
    } lists[SITE_KIND_COUNT];
} report;

/* Call report_free even if this fails. */
bool report_gather(report *self, uint64_t nanoseconds);
void report_free(report *self);

figures figures_of(const reading *counts);
/* The sum over the threads of their scaled figures. */
figures entry_totals(const entry *self, bool is_exclusive);
/* The busiest thread's CPU time over the mean; NaN if there is none. */
double entry_imbalance(const entry *self);

/* Calls `visit` with each thing that the user should know. */
void report_visit_notes(const report *self, void (*visit)(void *context, const char *note), void *context);

void report_write_text(FILE *stream, const report *self);
void report_write_json(FILE *stream, const report *self);
void report_write_html(FILE *stream, const report *self);

#endif
