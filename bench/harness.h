/* What the parts of the harness share. Groups do not include this. */
#ifndef WEFT_BENCH_HARNESS_H
#define WEFT_BENCH_HARNESS_H

#include "bench.h"

#include <stdio.h>

enum { BENCH_MAX_PATTERNS = 32 };

typedef struct bench_settings {
    const char *device_name, *json_path;
    const char *patterns[BENCH_MAX_PATTERNS];
    size_t pattern_count;
    double seconds; /* for each case */
    bool is_quick;
} bench_settings;

extern bench_settings settings;

/* The median seconds of a call; 0 for a baseline that is not there. */
typedef struct bench_times {
    double ours, baseline;
} bench_times;

bench_times measure_case(const bench_case *measured);

void report_begin_group(const char *group);
void report_case(const bench_case *measured, bench_times times, bool is_correct);
void report_write_json(FILE *stream);
size_t report_case_count(void);
size_t report_wrong_count(void);

#endif
