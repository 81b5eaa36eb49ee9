#include "events.h"

void events_openmp_empty(int thread_count, size_t repeats) {
    for (size_t repeat = 0; repeat < repeats; repeat++) {
#pragma omp parallel for num_threads(thread_count) schedule(static)
        for (int i = 0; i < thread_count; i++)
            __asm__ volatile("");
    }
}

void events_openmp_chain(int thread_count, uint32_t *values, size_t count) {
    for (int stage = 0; stage < EVENTS_CHAIN_STAGES; stage++) {
#pragma omp parallel for num_threads(thread_count) schedule(static)
        for (int i = 0; i < thread_count; i++) {
            size_t first = count * i / thread_count, end = count * (i + 1) / thread_count;
            events_plain_stage(values + first, end - first);
        }
    }
}
