/* Loads and stores whose width is known only at run time. */
#ifndef WEFT_ALGORITHMS_KERNELS_UNITS_H
#define WEFT_ALGORITHMS_KERNELS_UNITS_H

#include <weft/kernel.h>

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

WEFT_FUNCTION void store_index(WEFT_GLOBAL void *indices, uint32_t index_bytes, uint64_t place,
                               uint64_t index) {
    if (index_bytes == sizeof(uint32_t))
        ((WEFT_GLOBAL uint32_t *)indices)[place] = (uint32_t)index;
    else
        ((WEFT_GLOBAL uint64_t *)indices)[place] = index;
}

#endif
