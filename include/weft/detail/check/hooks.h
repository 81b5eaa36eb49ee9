/* What kernels built for the check device call in the library. Outside a kernel these do nothing. */
#ifndef WEFT_DETAIL_CHECK_HOOKS_H
#define WEFT_DETAIL_CHECK_HOOKS_H

#include "../../status.h"
#include "../cpu/base.h"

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
};

WEFT_API weft_check_lane *weft_detail_check_this_lane(void);
WEFT_API void weft_detail_check_barrier(const char *where);

/* Comes before an atomic, and returns `address`; for a fence that is NULL. `access` holds the flags above. */
WEFT_API void *weft_detail_check_atomic(const void *address, unsigned access, const char *where);

/* These report a fault, and in a kernel they do not return. */
WEFT_API void weft_detail_check_report_index(uint64_t index, uint64_t limit, const char *where);
WEFT_API void weft_detail_check_report_exit(const char *loop);
WEFT_API void weft_detail_check_report_nesting(const char *where);

WEFT_FUNCTION uint64_t weft_detail_checked_index(uint64_t index, uint64_t limit, const char *where) {
    if (index >= limit)
        weft_detail_check_report_index(index, limit, where);
    return index;
}

#define WEFT_DETAIL_CHECKED_INDEX(index, limit) weft_detail_checked_index(index, limit, WEFT_DETAIL_HERE)

#endif
