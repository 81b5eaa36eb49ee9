/** Reads named columns of numbers from CSV files as people have them; docs/tracking-input.md lists the forms.
 */
#ifndef TRACK_READER_H
#define TRACK_READER_H

#include "text.h"
#include "track/base/error.h"

#include <stdint.h>

enum { TRACK_MAX_COLUMNS = 24, TRACK_MAX_LINES_IN_ROW = 100, TRACK_MAX_TITLE_LINES = 1000 };

typedef enum track_column_kind { TRACK_WHOLE_NUMBERS, TRACK_REAL_NUMBERS } track_column_kind;

typedef struct track_column {
    const char *name;
    track_column_kind kind;
    bool is_optional; /* if the file lacks it, its values are zero */
} track_column;

#define TRACK_WHOLE_COLUMN(name) \
    { name, TRACK_WHOLE_NUMBERS, false }
#define TRACK_REAL_COLUMN(name) \
    { name, TRACK_REAL_NUMBERS, false }
#define TRACK_OPTIONAL_COLUMN(name) \
    { name, TRACK_REAL_NUMBERS, true }

/** A real is finite, and at most TRACK_MAX_REAL in size so that sums and squares fit in a float. */
typedef union track_value {
    uint64_t whole;
    double real;
} track_value;
#define TRACK_MAX_REAL 1e15

typedef struct track_csv track_csv;

/** Gets a row's values in the order of the columns asked for. A failure stops the reading. */
typedef weft_status track_row_function(void *context, const track_csv *csv, const track_value *values);

weft_status track_csv_read(const char *path, const track_column *columns, size_t column_count,
                           track_row_function *take_row, void *context);

/** One of the sets of columns that a kind of file may have. */
typedef struct track_csv_format {
    const track_column *columns;
    size_t column_count;
    track_row_function *take_row;
} track_csv_format;

#define TRACK_CSV_FORMAT(columns, take_row) \
    { columns, sizeof(columns) / sizeof *(columns), take_row }

/** Reads the file in the first of the formats whose columns its header has. The file is opened only once. */
weft_status track_csv_read_any(const char *path, const track_csv_format *formats, size_t format_count,
                               void *context);

/** Finds out whether the file's header names all of the columns that are not optional. */
weft_status track_csv_has_columns(const char *path, const track_column *columns, size_t column_count,
                                  bool *has_them);

/** Whether the file that is being read has an optional column. */
bool track_csv_has_column(const track_csv *csv, size_t column);

/** Puts the file, the line and the column in front of the error message. */
void track_csv_locate_error(const track_csv *csv, size_t column);
#define TRACK_REFUSE(csv, column, ...) \
    track_pass_status(                 \
        (track_set_error(__VA_ARGS__), track_csv_locate_error(csv, column), WEFT_ERROR_ARGUMENT))

#endif
