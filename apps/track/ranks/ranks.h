/** The processes that mpirun started together, or this one alone. For the main thread only. */
#ifndef TRACK_RANKS_H
#define TRACK_RANKS_H

#include "plugin.h"

#include <stdbool.h>

/** Fails if a launcher has started several tasks that cannot share the work. Stop even after a failure. */
bool track_ranks_start(void);
void track_ranks_stop(void);
track_place track_ranks_place(void);

/* Every rank must make the same calls of these in the same order, whatever has failed. */

/** Returns each rank's `bytes`, in order of rank, for free(). Out of memory, it ends the job. */
void *track_ranks_gather(const void *mine, size_t bytes);
/** Whether all ranks succeeded. Prints the error message of those that did not, once if they have the same.
 */
bool track_ranks_agree(bool succeeded);

#endif
