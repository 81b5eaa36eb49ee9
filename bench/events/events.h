/* What the parts of the events group share. */
#ifndef WEFT_BENCH_EVENTS_EVENTS_H
#define WEFT_BENCH_EVENTS_EVENTS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { EVENTS_GRAPH_KERNELS = 13, EVENTS_CHAIN_STAGES = 8 };

typedef enum events_pattern {
    EVENTS_LAUNCH,
    EVENTS_LAUNCH_RECORD,
    EVENTS_LAUNCH_NEW_EVENT,
    EVENTS_LAUNCH_WAIT,
    EVENTS_GRAPH,
    EVENTS_GRAPH_WAIT,
} events_pattern;

/* A stream, an event and a graph in plain CUDA, for one host thread. */
typedef struct events_cuda events_cuda;
events_cuda *events_cuda_create(void);
void events_cuda_destroy(events_cuda *cuda);
void events_cuda_run(events_cuda *cuda, events_pattern pattern, size_t repeats);

void events_openmp_empty(int thread_count, size_t repeats);
void events_openmp_chain(int thread_count, uint32_t *values, size_t count);

/* Scrambles the values once. */
void events_plain_stage(uint32_t *values, size_t count);

/* A zeroed counter on the device, and whether it has come to `expected`; the second frees it. */
uint32_t *events_counter_create(void);
bool events_counter_reads(uint32_t *counter, size_t expected);

/* Host threads that each run a function when told to. The caller is the first of them. */
typedef struct events_crew events_crew;
typedef void events_crew_function(void *context, size_t member);
events_crew *events_crew_create(size_t size);
void events_crew_run(events_crew *crew, events_crew_function *function, void *context);
void events_crew_destroy(events_crew *crew);

void events_measure_patterns(size_t thread_count);
void events_measure_serial(void);
void events_measure_pool(void);

#ifdef __cplusplus
}
#endif

#endif
