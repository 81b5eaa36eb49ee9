/** Arrays on the heap. A function that returns NULL has set the error message. */
#ifndef TRACK_ARRAY_H
#define TRACK_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/status.h>

#define TRACK_COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
/** -1, 0 or 1, for qsort. */
#define TRACK_COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

/** Zeroed. A count of zero succeeds. */
void *track_allocate(size_t count, size_t item_bytes);
void *track_duplicate(const void *items, size_t count, size_t item_bytes);

/**
 * Appends to an array that has only ever grown this way, and gives a status. The capacity follows from
 * the count, so nobody stores it. `items` and `count` are evaluated more than once.
 */
#define TRACK_APPEND(items, count, item)                                                        \
    (track_make_room(&(items), count, sizeof *(items)) ? ((items)[(count)++] = (item), WEFT_OK) \
                                                       : WEFT_ERROR_MEMORY)

bool track_make_room(void *address_of_items, size_t count, size_t item_bytes);

#endif
