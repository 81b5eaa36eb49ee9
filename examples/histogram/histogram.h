#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include <weft/launch.h>

enum { BINS = 16 };

#define COUNT_BYTES(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, counts)             \
    POINTER(const uint8_t, bytes)         \
    VALUE(uint64_t, size)
WEFT_DECLARE_KERNEL(count_bytes, COUNT_BYTES);

#endif
