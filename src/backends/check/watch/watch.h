/*
 * The watch sees every load, store and atomic of a kernel, and every copy and fill. It reports data races,
 * accesses outside an allocation or after a free, and reads of what was never written.
 *
 * It also watches rehearsals: runs of a launch whose stores are undone afterwards. A rehearsal has a history
 * of its own, which begins empty. It reads what the real runs before it have left, so it is given up, with
 * WEFT_ERROR_UNAVAILABLE, where it needs what only an earlier rehearsal has written.
 *
 * Only the device's thread uses it, so it takes no lock but the memory's. The functions that give a status
 * fail with a report.
 */
#ifndef WEFT_BACKENDS_CHECK_WATCH_WATCH_H
#define WEFT_BACKENDS_CHECK_WATCH_WATCH_H

#include "../memory.h"
#include "access.h"

typedef struct weft_watch weft_watch;

/* NULL for lack of memory. */
weft_watch *weft_watch_create(weft_check_memory *memory);
void weft_watch_destroy(weft_watch *watch);

/* Says that every command so far comes before every command to come. */
void weft_watch_settle(weft_watch *watch);

/* These give the time at which the command begins and ends. */
uint64_t weft_watch_begin_command(weft_watch *watch, weft_check_work *work);
uint64_t weft_watch_end_command(weft_watch *watch);

/* The command is a copy or a fill, which is about to be made. */
weft_status weft_watch_copy(weft_watch *watch, const weft_copy_command *copy);
weft_status weft_watch_fill(weft_watch *watch, const weft_fill_command *fill);

/* The command is a launch whose accesses the watch does not see, so that anything may have been written. */
void weft_watch_miss_launch(weft_watch *watch);

weft_status weft_watch_begin_launch(weft_watch *watch, bool is_rehearsal);
void weft_watch_end_launch(weft_watch *watch);

/* `shared` lies between guard zones, as the device's memory does. */
weft_status weft_watch_begin_block(weft_watch *watch, uint64_t block, char *shared, size_t shared_bytes);
void weft_watch_pass_barrier(weft_watch *watch);

/* A load or a store that is about to be made. `kind` holds the flags of enum weft_access_kind. */
weft_status weft_watch_access(weft_watch *watch, unsigned lane, unsigned kind, const void *address,
                              size_t bytes, const char *where);

/* The same for an atomic, or with a NULL address a fence. `flags` are those of enum weft_check_access. */
weft_status weft_watch_atomic(weft_watch *watch, unsigned lane, unsigned flags, const void *address,
                              size_t bytes, const char *where);

typedef struct weft_watch_finding {
    char text[WEFT_MESSAGE_BYTES];
    uint64_t block;
    int lane;
} weft_watch_finding;

/* The launch's first read of what was never written or is past a table's size, or NULL. It does not stop. */
const weft_watch_finding *weft_watch_empty_read(const weft_watch *watch);

/* The lane has stopped, so its last store has been made. */
weft_status weft_watch_judge_stores(weft_watch *watch);

#endif
