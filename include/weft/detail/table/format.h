/*
 * A table's allocation, in order, each part starting at a multiple of WEFT_DETAIL_PART_ALIGNMENT:
 *
 *   the head         a weft_table_header, a weft_jagged_header for each jagged column, the scalars
 *   the extents      for each jagged column, an array of starts and one of counts, whatever the layout
 *   the columns      an array each, or one array of records or of tiles
 *   the values       an array for each jagged column
 */
#ifndef WEFT_DETAIL_TABLE_FORMAT_H
#define WEFT_DETAIL_TABLE_FORMAT_H

#include "../../layout.h"
#include "../image.h"

enum { WEFT_DETAIL_PART_ALIGNMENT = 128 };

typedef struct weft_table_header {
    uint64_t count;     /* rows asked for; the first `capacity` of them exist */
    uint64_t lost;      /* rows that did not fit in a table that this one was copied from */
    uint64_t dropped;   /* not 0 if values of a jagged column did not fit */
    uint64_t inherited; /* not 0 if overflow was passed on to this table */
} weft_table_header;

/* The rooms of the first `roomy_rows` rows follow one another, so a row's room ends at the next row's start.
 */
typedef struct weft_jagged_header {
    uint64_t count, lost; /* values, as for rows */
    uint64_t roomy_rows;
    uint64_t roomy_values; /* where the last room ends */
} weft_jagged_header;

WEFT_FUNCTION uint64_t weft_detail_smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

/* Arrays a multiple of a page apart would compete for the same few lines of a CPU's cache. */
WEFT_FUNCTION uint64_t weft_detail_part_bytes(uint64_t bytes) {
    uint64_t padded = (bytes + WEFT_DETAIL_PART_ALIGNMENT - 1) & ~(uint64_t)(WEFT_DETAIL_PART_ALIGNMENT - 1);
    return padded != 0 && padded % 4096 == 0 ? padded + WEFT_DETAIL_PART_ALIGNMENT : padded;
}

WEFT_FUNCTION bool weft_detail_overflowed(const WEFT_GLOBAL weft_table_header *header, uint64_t capacity) {
    return header->count > capacity || (header->lost | header->dropped | header->inherited) != 0;
}

#endif
