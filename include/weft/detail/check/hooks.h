/* What kernels built for the check device call in the library. Outside a kernel these do nothing. */
#ifndef WEFT_DETAIL_CHECK_HOOKS_H
#define WEFT_DETAIL_CHECK_HOOKS_H

#include "../../status.h"
#include "../cpu/base.h"

#ifdef WEFT_DETAIL_CHECK_IS_WATCHED
/* gcc makes code of its own for these, with no hooks, unless they move one number. */
void *memmove(void *target, const void *source, size_t bytes);
void *memset(void *target, int byte, size_t bytes);
#define __builtin_memcpy(target, source, bytes)                              \
    (__builtin_constant_p(bytes) && (bytes) <= 8 && !((bytes) & ((bytes)-1)) \
         ? __builtin_memcpy(target, source, bytes)                           \
         : memmove(target, source, bytes))
#define __builtin_memmove memmove
#define __builtin_memset memset
#endif

/* "FILE:LINE" of the macro in the user's code. */
#define WEFT_DETAIL_TEXT_OF(number) WEFT_DETAIL_TEXT(number)
#define WEFT_DETAIL_HERE __FILE__ ":" WEFT_DETAIL_TEXT_OF(__LINE__)

typedef struct weft_check_lane {
    void *shared;
    uint64_t *scratch; /* one for each lane of the block */
    const char *loop;  /* the lane loop whose body this lane is in, or NULL */
    int index;
} weft_check_lane;

enum weft_check_access {
    WEFT_CHECK_WRITES = 1,
    WEFT_CHECK_ACQUIRES = 2,
    WEFT_CHECK_RELEASES = 4,
    WEFT_CHECK_REACHES_GRID = 8,
    WEFT_CHECK_REACHES_DEVICE = 16,
    WEFT_CHECK_REACHES_SYSTEM = 32,
    WEFT_CHECK_READS = 64,
    WEFT_CHECK_REPLACES = 128, /* what it writes does not depend on what it reads */
};

WEFT_API weft_check_lane *weft_detail_check_this_lane(void);
WEFT_API void weft_detail_check_barrier(const char *where);

/* A rehearsal's entry calls this when it is given no block, since the descriptor has only the CPU's sizes. */
WEFT_API void weft_detail_check_tell_block_size(uint32_t lanes, uint32_t shared_bytes);

/* Comes before an atomic, or with a NULL address before a fence. `flags` are those above. */
WEFT_API void weft_detail_check_sized_atomic(const void *address, size_t bytes, unsigned flags,
                                             const char *where);

/* What kernels of 0.1.0 call instead. It returns `address`. */
WEFT_API void *weft_detail_check_atomic(const void *address, unsigned flags, const char *where);

/*
 * `weft cc` puts calls of these in a watched kernel's code. The first three come before an access, of which
 * `load_bytes` is a struct's; the next two stand for memmove and memset.
 */
WEFT_API void weft_detail_check_load(const void *address, size_t bytes, const char *where);
WEFT_API void weft_detail_check_load_bytes(const void *address, size_t bytes, const char *where);
WEFT_API void weft_detail_check_store(const void *address, size_t bytes, const char *where);
WEFT_API void *weft_detail_check_move(void *target, const void *source, size_t bytes, const char *where);
WEFT_API void *weft_detail_check_set(void *target, int byte, size_t bytes, const char *where);

/* These report a fault, and in a kernel they do not return. */
WEFT_API void weft_detail_check_report_index(uint64_t index, uint64_t limit, const char *where);
WEFT_API void weft_detail_check_report_conversion(const void *conversion, uint64_t bits, const char *where);
WEFT_API void weft_detail_check_report_alignment(const void *address, size_t alignment, const char *where);
WEFT_API void weft_detail_check_report_exit(const char *loop);
WEFT_API void weft_detail_check_report_nesting(const char *where);

WEFT_FUNCTION uint64_t weft_detail_checked_index(uint64_t index, uint64_t limit, const char *where) {
    if (index >= limit)
        weft_detail_check_report_index(index, limit, where);
    return index;
}

#define WEFT_DETAIL_CHECKED_INDEX(index, limit) weft_detail_checked_index(index, limit, WEFT_DETAIL_HERE)

#endif
