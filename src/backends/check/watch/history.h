/*
 * For each word of memory, a short list of the accesses that a later one could still race with. Lists never
 * change and are shared by counting references, so the many words that a lane treats alike cost one index
 * each.
 */
#ifndef WEFT_BACKENDS_CHECK_WATCH_HISTORY_H
#define WEFT_BACKENDS_CHECK_WATCH_HISTORY_H

#include "access.h"
#include "sparse.h"

/* The index of a list's newest entry, or 0 for the empty list. */
typedef uint32_t weft_access_list;

typedef struct weft_history_entry {
    weft_access access;
    weft_access_list older;
    uint32_t references;
} weft_history_entry;

enum { WEFT_HISTORY_RECENT_LISTS = 1024 };

/* Zero at first. */
typedef struct weft_history {
    weft_sparse pages;
    weft_history_entry *entries;
    size_t entry_count, entry_capacity;
    weft_access_list spare;                             /* entries that nothing refers to */
    weft_access_list recent[WEFT_HISTORY_RECENT_LISTS]; /* by a hash, to find lists that exist already */
} weft_history;

/* Forgets everything, and frees its memory. */
void weft_history_clear(weft_history *history);

/* The lists of the words of the page that holds `address` in a mapping, or NULL for lack of memory. */
weft_access_list *weft_history_page(weft_history *history, uint64_t mapping, uintptr_t address);

/* Puts `access` in front of `*list`, whose reference passes to the result. False for lack of memory. */
bool weft_history_prepend(weft_history *history, weft_access_list *list, const weft_access *access);

static inline weft_access_list weft_history_retain(weft_history *history, weft_access_list list) {
    if (list)
        history->entries[list].references++;
    return list;
}

static inline void weft_history_release(weft_history *history, weft_access_list list) {
    while (list && --history->entries[list].references == 0) {
        const weft_access_list older = history->entries[list].older;
        history->entries[list].older = history->spare;
        history->spare = list;
        list = older;
    }
}

#endif
