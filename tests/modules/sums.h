/* Adds up each row of a jagged column. */
#ifndef WEFT_TESTS_MODULES_SUMS_H
#define WEFT_TESTS_MODULES_SUMS_H

#include <weft/launch.h>
#include <weft/schema.h>

#define LISTS(SCALAR, COLUMN, JAGGED) \
    SCALAR(float, offset)             \
    COLUMN(float, total)              \
    JAGGED(float, terms)              \
    JAGGED(int32_t, a_column_with_a_name_of_more_than_32_letters)
WEFT_TABLE(lists, LISTS, WEFT_SOA);

#define SUM_ROWS(VALUE, POINTER, VIEW) VIEW(lists, rows)
WEFT_DECLARE_KERNEL(sum_rows, SUM_ROWS);

#endif
