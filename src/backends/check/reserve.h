/*
 * Growing the check device's own records. They come from the C library and not from core/heap.h, so that
 * tests which count or fail the library's allocations see on this device what they see on the others.
 */
#ifndef WEFT_BACKENDS_CHECK_RESERVE_H
#define WEFT_BACKENDS_CHECK_RESERVE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Makes the array whose pointer is at `array` hold at least `count` elements. New ones are not zeroed. */
static inline bool weft_check_reserve(void *array, size_t *capacity, size_t count, size_t element_bytes) {
    if (count <= *capacity)
        return true;
    void *elements = NULL;
    memcpy((void *)&elements, array, sizeof elements);
    elements = reallocarray(elements, 2 * count, element_bytes);
    if (!elements)
        return false;
    memcpy(array, (const void *)&elements, sizeof elements);
    *capacity = 2 * count;
    return true;
}

#endif
