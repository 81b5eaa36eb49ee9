/* What uninitialised memory holds on the check device. */
#ifndef WEFT_BACKENDS_CHECK_POISON_H
#define WEFT_BACKENDS_CHECK_POISON_H

#include <stddef.h>
#include <stdint.h>

/* A NaN as a float or a double, and as an integer far from the 0 and -1 that programs mean to start from. */
#define WEFT_POISON UINT32_C(0xfffbfffb)

/* Whole words are written, so `bytes` is rounded down. */
static inline void weft_poison(void *start, size_t bytes) {
    uint32_t *words = start;
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = WEFT_POISON;
}

#endif
