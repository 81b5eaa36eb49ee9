/* Ranges in an array of bits. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_BITMAP_H
#define WEFT_BACKENDS_CHECK_WATCH_BITMAP_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool weft_bitmap_has(const uint8_t *bits, size_t index) {
    return bits[index / 8] >> index % 8 & 1;
}

static inline bool weft_bitmap_has_any(const uint8_t *bits, size_t first, size_t count) {
    for (size_t index = first; index < first + count; index++) {
        if (weft_bitmap_has(bits, index))
            return true;
    }
    return false;
}

static inline void weft_bitmap_set(uint8_t *bits, size_t first, size_t count) {
    while (count > 0) {
        size_t step = count < 8 - first % 8 ? count : 8 - first % 8;
        if (step == 8) {
            memset(&bits[first / 8], 0xff, count / 8);
            step = count / 8 * 8;
        } else {
            bits[first / 8] |= (uint8_t)(((1U << step) - 1) << first % 8);
        }
        first += step;
        count -= step;
    }
}

#endif
