/**
 * Describing a table once, and using it through views. Host code and kernels may both include this.
 *
 *     #define HITS(SCALAR, COLUMN, JAGGED) SCALAR(uint32_t, event) COLUMN(float, x) JAGGED(uint32_t, cells)
 *     WEFT_TABLE(hits, HITS, WEFT_SOA);
 *
 * The macros below take a view by name, and may evaluate it more than once; other arguments are evaluated
 * once. Host code may use those that read and write elements on a table that is not in device memory. To the
 * host, one that is has no rows and has overflowed, and weft_error_message() says why.
 */
#ifndef WEFT_SCHEMA_H
#define WEFT_SCHEMA_H

#include "detail/table/access.h"
#include "detail/table/append.h"
#include "detail/table/declare.h"

/**
 * Defines a table from its FIELDS, each of a plain type that is spelled before a name (arrays need a
 * typedef). `layout` is WEFT_SOA, WEFT_AOS or WEFT_TILED; building with -DWEFT_LAYOUT_name=WEFT_AOS overrides
 * it.
 *
 *     name_view, name_const_view                 what kernels take: VIEW(name, x) and VIEW(name_const, x)
 *     name_row                                   a struct of the columns
 *     name_as_const(view)                        the const view of a view
 *
 * and for host code (see table.h):
 *
 *     name_schema                                a weft_schema
 *     name_view_of(table), name_const_view_of(table)
 *     name_append(table, &row), name_get(table, index, &row), name_set(table, index, &row)
 */
#define WEFT_TABLE(name, FIELDS, layout) \
    WEFT_DETAIL_TABLE(name, FIELDS, WEFT_DETAIL_CHOSEN_LAYOUT(WEFT_LAYOUT_##name, layout))

/** The rows that the table holds: what was asked of it, but no more than its capacity. */
#define weft_rows(view) weft_detail_smaller(WEFT_DETAIL_HEADER(view)->count, (view).weft_base.capacity)

/** The rows that the table can hold. */
#define weft_capacity(view) ((view).weft_base.capacity + 0)

/** The rows that were asked of the table, or of the one it was copied from. */
#define weft_demand(view) (WEFT_DETAIL_HEADER(view)->count + WEFT_DETAIL_HEADER(view)->lost)

/** Whether a row or a value did not fit, here or in a table whose overflow was passed on to this one. */
#define weft_overflowed(view) weft_detail_overflowed(WEFT_DETAIL_HEADER(view), (view).weft_base.capacity)

/** A scalar, as an lvalue. */
#define weft_scalar(view, scalar) ((view).weft_head->scalar)

/** An element of a column, as an lvalue. `row` must be below the capacity. */
#define weft_at(view, column, row) WEFT_DETAIL_AT(view, column, row)

/** The number of values in a row of a jagged column. */
#define weft_count(view, jagged, row) ((weft_index)(view).jagged.counts[WEFT_DETAIL_ROW(view, row)])

/** A pointer to the values of a row of a jagged column, which lie side by side. */
#define weft_values(view, jagged, row) \
    ((view).jagged.values + (view).jagged.starts[WEFT_DETAIL_ROW(view, row)])

/** One of those values, as an lvalue. */
#define weft_value(view, jagged, row, position) WEFT_DETAIL_VALUE(view, jagged, row, position)

/*
 * The rest are for kernels. Any lanes of one launch may use them at once, and no lane of that launch should
 * rely on weft_rows of the same table. A negative count is taken as 0. Launches that may overlap must not add
 * to the same table.
 */

/**
 * Adds `count` rows and gives the first, which may lie past the capacity: write only those below it. Their
 * columns are uninitialised and their jagged rows are empty.
 */
#define weft_reserve(view, count) WEFT_DETAIL_RESERVE(view, count)

/** weft_reserve for one row. */
#define weft_append(view) WEFT_DETAIL_RESERVE(view, 1)

/** Whether `row` is below the capacity. */
#define weft_fits(view, row) ((weft_index)(row) < (view).weft_base.capacity)

/** How many of the `count` rows from `first` are below the capacity. */
#define weft_fitted(view, first, count) \
    weft_detail_fitted((view).weft_base.capacity, first, WEFT_DETAIL_STEPS(count))

/**
 * Sets the number of rows asked for, which may exceed the capacity. For one lane. It initialises nothing:
 * each new row of a jagged column needs a weft_reserve_values, if only of 0.
 */
#define weft_set_rows(view, count) WEFT_DETAIL_SET_ROWS(view, count)

/**
 * Gives `row` of a jagged column `count` uninitialised values, and says whether they may be written. If they
 * do not fit, the row is empty. Call it for a row past the capacity too, so that the demand includes its
 * values.
 */
#define weft_reserve_values(view, jagged, row, count) WEFT_DETAIL_RESERVE_VALUES(view, jagged, row, count)

/**
 * Adds a value to a row that was given room by weft_table_set_rooms, and says whether there was room. The
 * order of a row's values is that in which lanes arrive.
 */
#define weft_push(view, jagged, row, value) WEFT_DETAIL_PUSH(view, jagged, row, value)

/** Marks `target` as overflowed if `source` is, so that the last table of a chain speaks for all. */
#define weft_pass_overflow(target, source) WEFT_DETAIL_PASS_OVERFLOW(target, source)

#endif
