#include "overlay_extents.h"

#include <weft/kernel.h>

/* A negative offset reads as one past WEFT_MAX_JAGGED_VALUES, so the sign needs no care. */
WEFT_FUNCTION uint64_t read_offset(const WEFT_GLOBAL char *offsets, uint64_t bytes, weft_index row) {
    return bytes == sizeof(uint32_t) ? ((const WEFT_GLOBAL uint32_t *)offsets)[row]
                                     : ((const WEFT_GLOBAL uint64_t *)offsets)[row];
}

/* An empty row may start anywhere. */
WEFT_KERNEL(weft_overlay_extents, block, arg) {
    WEFT_FOR(block, row, arg.rows) {
        const uint64_t start = read_offset(arg.given_starts, arg.offset_bytes, row);
        const uint64_t stop = read_offset(arg.given_stops, arg.offset_bytes, row);
        if (start != stop && (start > stop || stop > arg.values))
            (void)weft_atomic_max(arg.bad_row, row + 1, WEFT_GRID, WEFT_RELAXED);
        arg.starts[row] = start == stop ? 0 : (uint32_t)start;
        arg.counts[row] = (uint32_t)(stop - start);
    }
}
