#ifndef WEFT_TESTS_MISTAKES_MISTAKES_H
#define WEFT_TESTS_MISTAKES_MISTAKES_H

#include <weft/launch.h>
#include <weft/schema.h>

#define ITEMS(SCALAR, COLUMN, JAGGED) COLUMN(float, weight)
WEFT_TABLE(items, ITEMS, WEFT_SOA);

#define COUNT_ITEMS(VALUE, POINTER, VIEW) \
    VIEW(items_const, items)              \
    POINTER(uint64_t, count)
WEFT_DECLARE_KERNEL(count_items, COUNT_ITEMS);

#endif
