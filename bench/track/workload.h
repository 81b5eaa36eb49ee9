/* One event and a stream to reconstruct it on, for the groups that time the tracker. */
#ifndef WEFT_BENCH_TRACK_WORKLOAD_H
#define WEFT_BENCH_TRACK_WORKLOAD_H

#include "track/oracle/oracle.h"
#include "track/simulate/simulate.h"

typedef struct workload {
    track_settings settings;
    track_detector detector;
    track_record record;
    weft_tracker *tracker;
    weft_table *rows; /* its cells or hits, sorted */
    weft_track_stream *stream;
    oracle_result first;
    uint64_t seed_count, plain_seed_count;
} workload;

void workload_simulate(workload *work, double pileup);
/* The event whose prefix is in $WEFT_BENCH_EVENT, or else a simulated one of the usual density. */
void workload_choose(workload *work);
void workload_start(workload *work);
void workload_stop(workload *work);

/* A timed function and its check. */
void workload_reconstruct(void *context);
bool workload_seeds_repeat(void *context);

#endif
