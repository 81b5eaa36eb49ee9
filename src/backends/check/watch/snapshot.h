/* Memory as it was before a rehearsal, so that the rehearsal's stores can be undone. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_SNAPSHOT_H
#define WEFT_BACKENDS_CHECK_WATCH_SNAPSHOT_H

#include "sparse.h"

#include <stdbool.h>

/* Zero at first. */
typedef struct weft_snapshot {
    weft_sparse pages;
} weft_snapshot;

/* Keeps the bytes that a store is about to change. False for lack of memory. */
bool weft_snapshot_save(weft_snapshot *snapshot, const void *address, size_t bytes);

/* Whether a store has been made to any of these bytes. */
bool weft_snapshot_has_any(const weft_snapshot *snapshot, const void *address, size_t bytes);

/* Puts back exactly the bytes that were stored to, since the host may be using their neighbours. */
void weft_snapshot_restore(weft_snapshot *snapshot);

#endif
