/* Read by the host and the kernel alike. Try -DWEFT_LAYOUT_composites=WEFT_TILED: nothing else changes. */
#ifndef NUMBERS_H
#define NUMBERS_H

#include <weft/launch.h>
#include <weft/schema.h>

#define NUMBERS(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, value)
WEFT_TABLE(numbers, NUMBERS, WEFT_SOA);

#define COMPOSITES(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, value)                \
    JAGGED(uint32_t, factors)
WEFT_TABLE(composites, COMPOSITES, WEFT_SOA);

#define FACTORISE(VALUE, POINTER, VIEW) \
    VIEW(composites, found)             \
    VIEW(numbers_const, numbers)
WEFT_DECLARE_KERNEL(factorise, FACTORISE);

#endif
