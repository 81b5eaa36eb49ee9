#include "array.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static void *checked(void *items, size_t count, size_t item_bytes) {
    if (!items)
        track_set_error("out of memory for %zu items of %zu bytes", count, item_bytes);
    return items;
}

void *track_allocate(size_t count, size_t item_bytes) {
    return checked(calloc(count ? count : 1, item_bytes), count, item_bytes);
}

void *track_duplicate(const void *items, size_t count, size_t item_bytes) {
    void *copy = track_allocate(count, item_bytes);
    if (copy && count)
        memcpy(copy, items, count * item_bytes);
    return copy;
}

bool track_make_room(void *address_of_items, size_t count, size_t item_bytes) {
    bool is_full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return true;
    size_t capacity = count ? 2 * count : FIRST_CAPACITY;
    void *items = NULL;
    memcpy(&items, address_of_items, sizeof items);
    items = checked(reallocarray(items, capacity, item_bytes), capacity, item_bytes);
    if (items)
        memcpy(address_of_items, &items, sizeof items);
    return items != NULL;
}
