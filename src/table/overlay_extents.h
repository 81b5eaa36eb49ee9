/* The kernel that turns a foreign list's offsets into a jagged column's starts and counts. */
#ifndef WEFT_TABLE_OVERLAY_EXTENTS_H
#define WEFT_TABLE_OVERLAY_EXTENTS_H

#include <weft/launch.h>

/* `bad_row` becomes one more than the last row that does not lie within the values, if there is one. */
#define WEFT_OVERLAY_EXTENTS(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, starts)                      \
    POINTER(uint32_t, counts)                      \
    POINTER(uint64_t, bad_row)                     \
    POINTER(const char, given_starts)              \
    POINTER(const char, given_stops)               \
    VALUE(uint64_t, rows)                          \
    VALUE(uint64_t, values)                        \
    VALUE(uint64_t, offset_bytes)
WEFT_DECLARE_KERNEL(weft_overlay_extents, WEFT_OVERLAY_EXTENTS);

#endif
