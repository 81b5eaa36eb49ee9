/* The profiler's locks, and what keeps a signal's handler from finding its data half changed. */
#ifndef WEFT_PROFILE_LOCK_H
#define WEFT_PROFILE_LOCK_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/*
 * A handler that calls exit() never returns to release the lock that its thread held. So once the report has
 * begun, a lock that does not come free in time is passed by: its holder will change nothing more.
 */
void locks_begin_report(void);
void locks_end_report(void);

void lock_take(pthread_mutex_t *lock);
void lock_release(pthread_mutex_t *lock);

/* Around work that is rare, and must not be left half done: an allocation, or a write to the trace. */
sigset_t signals_hold(void);
void signals_restore(const sigset_t *previous);

#endif
