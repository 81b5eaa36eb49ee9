/** The layouts and limits of tables. Host code and kernels may both include this. */
#ifndef WEFT_TABLE_LAYOUT_H
#define WEFT_TABLE_LAYOUT_H

/** How a table's columns lie in memory. */
typedef enum weft_layout {
    WEFT_SOA = 1,   /**< an array for each column */
    WEFT_AOS = 2,   /**< an array of rows */
    WEFT_TILED = 3, /**< an array of tiles, each with WEFT_TILE_ROWS elements of one column after another */
} weft_layout;

enum {
    WEFT_TILE_ROWS = 16,
    WEFT_MAX_COLUMNS = 192,              /**< in one table, where a jagged column counts as three */
    WEFT_MAX_JAGGED_VALUES = 0x7fffffff, /**< in one column: starts and counts are Arrow's 32-bit ones */
};

#endif
