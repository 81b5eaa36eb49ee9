/* Tables of 3 and 12 columns in each layout. The work is to set the last column to the scaled sum of the
 * others. */
#ifndef WEFT_BENCH_TABLES_SUMS_H
#define WEFT_BENCH_TABLES_SUMS_H

#include "by_hand.h"

#include <weft/launch.h>
#include <weft/schema.h>

#define FLOAT_COLUMN(COLUMN, name) COLUMN(float, name)
#define FIELDS_3(SCALAR, COLUMN, JAGGED) INPUTS_3(FLOAT_COLUMN, COLUMN) COLUMN(float, sum)
#define FIELDS_12(SCALAR, COLUMN, JAGGED) INPUTS_12(FLOAT_COLUMN, COLUMN) COLUMN(float, sum)

WEFT_TABLE(soa_3, FIELDS_3, WEFT_SOA);
WEFT_TABLE(aos_3, FIELDS_3, WEFT_AOS);
WEFT_TABLE(tiled_3, FIELDS_3, WEFT_TILED);
WEFT_TABLE(soa_12, FIELDS_12, WEFT_SOA);
WEFT_TABLE(aos_12, FIELDS_12, WEFT_AOS);
WEFT_TABLE(tiled_12, FIELDS_12, WEFT_TILED);

#define SUM_SOA_3(VALUE, POINTER, VIEW) \
    VIEW(soa_3, table)                  \
    VALUE(float, scale)
#define SUM_AOS_3(VALUE, POINTER, VIEW) \
    VIEW(aos_3, table)                  \
    VALUE(float, scale)
#define SUM_TILED_3(VALUE, POINTER, VIEW) \
    VIEW(tiled_3, table)                  \
    VALUE(float, scale)
#define SUM_SOA_12(VALUE, POINTER, VIEW) \
    VIEW(soa_12, table)                  \
    VALUE(float, scale)
#define SUM_AOS_12(VALUE, POINTER, VIEW) \
    VIEW(aos_12, table)                  \
    VALUE(float, scale)
#define SUM_TILED_12(VALUE, POINTER, VIEW) \
    VIEW(tiled_12, table)                  \
    VALUE(float, scale)
WEFT_DECLARE_KERNEL(sum_soa_3, SUM_SOA_3);
WEFT_DECLARE_KERNEL(sum_aos_3, SUM_AOS_3);
WEFT_DECLARE_KERNEL(sum_tiled_3, SUM_TILED_3);
WEFT_DECLARE_KERNEL(sum_soa_12, SUM_SOA_12);
WEFT_DECLARE_KERNEL(sum_aos_12, SUM_AOS_12);
WEFT_DECLARE_KERNEL(sum_tiled_12, SUM_TILED_12);

#endif
