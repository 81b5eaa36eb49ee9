/** The layouts and limits of tables. Host code and kernels may both include this. */
#ifndef WEFT_TABLE_LAYOUT_H
#define WEFT_TABLE_LAYOUT_H

/** How a table's columns lie in memory. */
typedef enum weft_layout {
    WEFT_SOA = 1,   /**< an array for each column */
    WEFT_AOS = 2,   /**< an array of rows */
    WEFT_TILED = 3, /**< an array of tiles, each with WEFT_TILE_ROWS elements of one column after another */
} weft_layout;

/** What a field of a table, or an argument of a kernel, is made of. */
typedef enum weft_number_kind {
    WEFT_NUMBER_NONE = 0, /**< a struct, or something else that is just bytes */
    WEFT_NUMBER_SIGNED,
    WEFT_NUMBER_UNSIGNED,
    WEFT_NUMBER_FLOAT,
    WEFT_NUMBER_BOOL,
} weft_number_kind;

enum {
    WEFT_TILE_ROWS = 16,
    WEFT_MAX_COLUMNS = 192,              /**< in one table, where a jagged column counts as three */
    WEFT_MAX_JAGGED_VALUES = 0x7fffffff, /**< in one column: starts and counts are Arrow's 32-bit ones */
};

#endif
