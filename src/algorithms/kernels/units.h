/* Loads and stores whose width is known only at run time. */
#ifndef WEFT_ALGORITHMS_KERNELS_UNITS_H
#define WEFT_ALGORITHMS_KERNELS_UNITS_H

#include <weft/kernel.h>

#include "algorithms/plans.h"

/* Moves 1, 4 or 8 bytes, or writes as many zeros if the source does not exist. */
WEFT_FUNCTION void move_unit(WEFT_GLOBAL char *target, const WEFT_GLOBAL char *source, uint32_t unit,
                             bool exists) {
    if (unit == sizeof(uint32_t))
        *(WEFT_GLOBAL uint32_t *)target = exists ? *(const WEFT_GLOBAL uint32_t *)source : 0;
    else if (unit == sizeof(uint64_t))
        *(WEFT_GLOBAL uint64_t *)target = exists ? *(const WEFT_GLOBAL uint64_t *)source : 0;
    else
        *target = exists ? *source : 0;
}

WEFT_FUNCTION void move_element(WEFT_GLOBAL char *target, const WEFT_GLOBAL char *source, uint32_t bytes,
                                uint32_t unit, bool exists) {
    move_unit(target, source, unit, exists);
    WEFT_UNROLL_BY(1)
    for (uint32_t done = unit; done < bytes; done += unit)
        move_unit(target + done, source + done, unit, exists);
}

WEFT_FUNCTION uint64_t offset_of(weft_walk walk, uint64_t index) {
    const uint64_t tile = index >> walk.tile_shift;
    return tile * walk.tile_stride + (index - (tile << walk.tile_shift)) * walk.element_bytes;
}

WEFT_FUNCTION void store_index(WEFT_GLOBAL void *indices, uint32_t index_bytes, uint64_t place,
                               uint64_t index) {
    if (index_bytes == sizeof(uint32_t))
        ((WEFT_GLOBAL uint32_t *)indices)[place] = (uint32_t)index;
    else
        ((WEFT_GLOBAL uint64_t *)indices)[place] = index;
}

#endif
