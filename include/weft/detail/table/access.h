/*
 * One accessor for all layouts. A view types each column as a pointer to a struct that holds an array of the
 * column's name, so sizeof gives the rows in a tile and the stride from tile to tile.
 */
#ifndef WEFT_DETAIL_TABLE_ACCESS_H
#define WEFT_DETAIL_TABLE_ACCESS_H

#include "format.h"

/* The check device reports an index that is not below its limit. */
#ifdef WEFT_TARGET_CHECK
#define WEFT_DETAIL_BOUNDED(index, limit) WEFT_DETAIL_CHECKED_INDEX(index, limit)
#else
#define WEFT_DETAIL_BOUNDED(index, limit) (index)
#endif
#define WEFT_DETAIL_ROW(view, row) WEFT_DETAIL_BOUNDED(row, (view).weft_base.capacity)

#if WEFT_DETAIL_HAS_HOST_API && !defined(WEFT_VARIANT) && !defined(WEFT_TARGET_DESCRIPTOR)
#include "../../table.h"
/* Host code. Device memory is kind 0, as in a view that was left out. */
#define WEFT_DETAIL_HEADER(view) \
    ((view).weft_base.memory == 0 ? weft_detail_unreadable_header() : &(view).weft_head->weft_header)
#else
#define WEFT_DETAIL_HEADER(view) (&(view).weft_head->weft_header)
#endif

WEFT_FUNCTION weft_index weft_detail_row_offset(weft_index row, weft_index width, weft_index stride,
                                                weft_index size) {
    return row / width * stride + row % width * size;
}

#if defined(WEFT_TARGET_SERIAL) || defined(WEFT_TARGET_THREADS)
/* The cursor: a row and the first of its tile. WEFT_FOR hides these with variables that follow its index. */
enum { weft_cursor_row = 0, weft_cursor_first = 0 };

/* A loop over a tile is vectorised only if the offset is linear in the row. */
WEFT_FUNCTION weft_index weft_detail_row_offset_near(weft_index row, weft_index width, weft_index stride,
                                                     weft_index size, weft_index cursor_row,
                                                     weft_index cursor_first) {
    if (width > 1 && __builtin_constant_p(row == cursor_row) && row == cursor_row)
        return cursor_first * (stride / width) + (row - cursor_first) * size;
    return weft_detail_row_offset(row, width, stride, size);
}
#define WEFT_DETAIL_OFFSET(row, width, stride, size) \
    weft_detail_row_offset_near(row, width, stride, size, weft_cursor_row, weft_cursor_first)

/* gcc 13 leaves the address of a member inside a loop, and then cannot gather from it. */
#define WEFT_DETAIL_FIRST_BYTE(view, column) \
    ((char *)(view).column + __builtin_offsetof(__typeof__(*(view).column), column))
#else
#define WEFT_DETAIL_OFFSET weft_detail_row_offset
#define WEFT_DETAIL_FIRST_BYTE(view, column) ((WEFT_GLOBAL char *)(view).column->column)
#endif

/* Through the element's own type: access through the structs would let a view and its const view not alias.
 */
#define WEFT_DETAIL_AT(view, column, row)                                                              \
    (*(__typeof__(&(view).column->column[0]))(WEFT_DETAIL_FIRST_BYTE(view, column) +                   \
                                              WEFT_DETAIL_OFFSET(WEFT_DETAIL_ROW(view, row),           \
                                                                 sizeof((view).column->column) /       \
                                                                     sizeof((view).column->column[0]), \
                                                                 sizeof(*(view).column),               \
                                                                 sizeof((view).column->column[0]))))

#ifdef WEFT_TARGET_CHECK
#define WEFT_DETAIL_VALUE(view, jagged, row, position)                      \
    (*__extension__({                                                       \
        weft_index weft_row_ = WEFT_DETAIL_ROW(view, row);                  \
        weft_values(view, jagged, weft_row_) +                              \
            WEFT_DETAIL_BOUNDED(position, (view).jagged.counts[weft_row_]); \
    }))
#else
#define WEFT_DETAIL_VALUE(view, jagged, row, position) (weft_values(view, jagged, row)[position])
#endif

#endif
