#ifndef FROZEN_KERNELS_H
#define FROZEN_KERNELS_H

#include <weft/launch.h>
#include <weft/schema.h>

#define ITEMS(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint32_t, tag)             \
    COLUMN(uint32_t, number)          \
    JAGGED(uint32_t, parts)
WEFT_TABLE(items, ITEMS, WEFT_SOA);

#define ADD(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, total)      \
    VALUE(uint32_t, amount)
WEFT_DECLARE_KERNEL(add, ADD);

#define TWO_TABLES(VALUE, POINTER, VIEW) \
    VIEW(items, target)                  \
    VIEW(items_const, source)
WEFT_DECLARE_KERNEL(keep_odd, TWO_TABLES);
WEFT_DECLARE_KERNEL(push_numbers, TWO_TABLES);
WEFT_DECLARE_KERNEL(count_up, TWO_TABLES);

#endif
