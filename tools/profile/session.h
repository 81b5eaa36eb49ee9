/* The profiler's start and end, and the recording that Weft's and Kokkos's hooks share. */
#ifndef WEFT_PROFILE_SESSION_H
#define WEFT_PROFILE_SESSION_H

#include "threads.h"

#include <weft/tool.h>

/* A program may have both runtimes: the report is written when the last one leaves, or else at exit. */
bool session_join(void);
void session_leave(void);

/* The calling thread's record, locked; NULL if nothing is being recorded. */
thread_record *session_lock_thread(void);
bool session_is_recording(void);

void record_duration(site *where, uint64_t nanoseconds, double weight);
/* A driver allocation, or a copy of pageable memory. */
void record_costly(site *where, uint64_t activity);
void record_block(const weft_allocation *block, bool is_freed);
void record_region_push(const char *name);
void record_region_pop(void);

#endif
