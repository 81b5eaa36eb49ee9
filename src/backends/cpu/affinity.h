/* The CPUs that the process may use, which can be more than those of the thread that asks. */
#ifndef WEFT_CPU_AFFINITY_H
#define WEFT_CPU_AFFINITY_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <weft/status.h>

/* Large enough for the largest machines that Linux can be built for. */
typedef struct weft_cpu_set {
    cpu_set_t sets[8192 / CPU_SETSIZE];
} weft_cpu_set;

/*
 * The CPUs of the calling thread, of the main thread, and of OpenMP's places: when it is told to bind
 * threads, OpenMP pins the main one to a single CPU before `main` starts. Returns whether that is more than
 * the calling thread has. The set is empty if the system does not tell.
 */
bool weft_affinity_of_process(weft_cpu_set *cpus);

uint32_t weft_cpu_set_count(const weft_cpu_set *cpus);

weft_status weft_affinity_apply(const weft_cpu_set *cpus, pthread_t thread);

#endif
