/** Running one function on several threads. */
#ifndef TRACK_WORKERS_H
#define TRACK_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

/**
 * Calls `work` with each index below `count`, all at once, and waits. If a thread cannot be started, none of
 * the calls is made.
 */
bool track_run_workers(size_t count, void (*work)(void *context, size_t index), void *context);
/** The same, with `supervise` called on the calling thread while they work. */
bool track_supervise_workers(size_t count, void (*work)(void *context, size_t index),
                             void (*supervise)(void *context), void *context);

#endif
