/* Finds atomics whose scope is too narrow for those who touched their address. */
#ifndef WEFT_BACKENDS_CHECK_SCOPES_H
#define WEFT_BACKENDS_CHECK_SCOPES_H

#include <stddef.h>

#include "order.h"
#include <weft/status.h>

/* Zero at first. Blocks and launches are shown to it one after another. */
typedef struct weft_scope_watch {
    struct weft_scope_history *histories; /* an open-addressed table, by address */
    size_t history_count, history_capacity;
    uint64_t *last_release; /* for each block of this launch so far, the time of its latest release */
    size_t block_count, block_capacity;
    uint64_t time;
    bool has_acquired; /* this block has */
    const char *kernel;
    weft_check_stamp stamp;
    const weft_check_clock *past;
} weft_scope_watch;

/* Forgets everything, and frees its memory. */
void weft_scope_watch_reset(weft_scope_watch *watch);

void weft_scope_watch_begin_launch(weft_scope_watch *watch, const char *kernel, weft_check_stamp stamp,
                                   const weft_check_clock *past);
void weft_scope_watch_begin_block(weft_scope_watch *watch);

/* Notes an atomic, or with a NULL address only its order. Fails with the report if a scope is too narrow. */
weft_status weft_scope_watch_note(weft_scope_watch *watch, const void *address, unsigned access,
                                  const char *where);

#endif
