/* One load, store or atomic, and the times by which it is placed. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_ACCESS_H
#define WEFT_BACKENDS_CHECK_WATCH_ACCESS_H

#include "../work.h"
#include "core/error.h"

/* Accesses are remembered for each word, and the records are kept in pages. */
enum { WEFT_WATCH_WORD_BYTES = 4, WEFT_WATCH_PAGE_BYTES = 4096 };

enum weft_access_kind {
    WEFT_ACCESS_WRITES = 1,
    WEFT_ACCESS_IS_ATOMIC = 2,
    WEFT_ACCESS_MOVES_BYTES = 4, /* as a copy of a struct does, whatever they hold; never remembered */
};

typedef struct weft_access {
    const char *where;         /* "FILE:LINE", or for a command that is no launch its name */
    const weft_kernel *kernel; /* NULL for a copy or a fill */
    uint64_t time;
    uint32_t block;
    uint16_t lane;
    uint8_t chain;
    uint8_t kind : 4, byte_mask : 4;
} weft_access;

/*
 * Commands, blocks and the phases between two barriers run one after another, and each begins at a time of
 * its own. So an access belongs to the present one exactly if its time is not before that one's start.
 */
typedef struct weft_watch_times {
    uint64_t now, command_start, block_start, phase_start;
} weft_watch_times;

static inline weft_status weft_watch_refuse_memory(void) {
    return weft_fail(WEFT_ERROR_MEMORY,
                     "the check device has no memory left to follow loads and stores; run a "
                     "smaller case, or set WEFT_CHECK_ACCESSES=0");
}

#endif
