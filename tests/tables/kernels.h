/* The build overrides the layout of `items`. */
#ifndef WEFT_TESTS_TABLES_KERNELS_H
#define WEFT_TESTS_TABLES_KERNELS_H

#include <weft/launch.h>
#include <weft/schema.h>

typedef float pair[2];

/* clang-format off */
#define ITEMS(SCALAR, COLUMN, JAGGED) \
    SCALAR(float, scale) COLUMN(uint8_t, odd) COLUMN(uint32_t, key) COLUMN(pair, place) COLUMN(uint32_t, room) \
    JAGGED(uint32_t, parts) JAGGED(float, unused)
/* clang-format on */
WEFT_TABLE(items, ITEMS, WEFT_AOS);

/* Each lane adds `each` rows; a row with key k has k % 4 parts, which are k, k + 1, ... */
#define PRODUCE(VALUE, POINTER, VIEW) \
    VIEW(items, target)               \
    VALUE(uint32_t, lanes)            \
    VALUE(uint32_t, each)
WEFT_DECLARE_KERNEL(produce, PRODUCE);

/* Row i of the target is made from row i of the source and its mirror image. */
#define TRANSFORM(VALUE, POINTER, VIEW) \
    VIEW(items, target)                 \
    VIEW(items_const, source)
WEFT_DECLARE_KERNEL(transform, TRANSFORM);

/* Pushes each number below `count` into row number % `rows`, and counts the refusals. */
#define DEAL(VALUE, POINTER, VIEW) \
    VIEW(items, target)            \
    VALUE(uint32_t, count)         \
    VALUE(uint32_t, rows)          \
    POINTER(uint32_t, refused)
WEFT_DECLARE_KERNEL(deal, DEAL);

#endif
