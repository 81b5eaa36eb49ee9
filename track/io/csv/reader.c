#include "reader.h"

#include "fields.h"
#include "header_search.h"
#include "number.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNUSED_FIELD = 0xFF, QUOTED_BYTES = 40 };

struct track_csv {
    const char *path;
    track_text *text;
    const track_column *columns;
    size_t column_count, row_count;
    track_header header;
    uint8_t *field_columns; /* for each field its column, or UNUSED_FIELD */
    char decimal_mark;      /* zero until a number has shown it */
    char plain_mark;        /* the same, but zero too where it needs quotes */
    bool is_header_a_comment;
    track_value values[TRACK_MAX_COLUMNS];
};

static size_t line_number(const track_csv *csv) {
    return track_text_line_number(csv->text);
}

void track_csv_locate_error(const track_csv *csv, size_t column) {
    track_set_error("%s:%zu: column %zu (%s): %s", csv->path, line_number(csv), csv->header.fields[column],
                    csv->columns[column].name, track_error_message());
}

static bool adopt_header(track_csv *csv, const track_header *header) {
    csv->header = *header;
    if (header->repeated_field)
        return TRACK_REFUSE(csv, header->repeated_column, "column %zu has this name too; remove one",
                            header->repeated_field);
    free(csv->field_columns);
    csv->field_columns = track_allocate(header->field_count, 1);
    if (!csv->field_columns)
        return false;
    memset(csv->field_columns, UNUSED_FIELD, header->field_count);
    for (size_t column = 0; column < csv->column_count; column++)
        csv->field_columns[header->fields[column] - 1] = (uint8_t)column;
    return true;
}

static bool refuse_header(const track_csv *csv, const track_header *closest, size_t line) {
    char names[TRACK_MESSAGE_BYTES / 4] = "";
    for (size_t column = 0, length = 0; column < csv->column_count; column++)
        if (!closest->fields[column])
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", length ? ", " : "",
                                       csv->columns[column].name);
    if (closest->found_count)
        return TRACK_FAIL("%s:%zu: the header has no column %s", csv->path, line, names);
    return TRACK_FAIL("%s:1: %s; a header with the columns %s is needed", csv->path,
                      line_number(csv) == 1 ? "the file is empty" : "no line names the columns", names);
}

static const char *skip_plain_field(const char *at, const char *end, char separator) {
    for (; at < end && *at != separator; at++)
        if (*at == '"' || *at == '#')
            return NULL;
    return at;
}

/* The fast path: bare numbers between single separators. Any other line is left to read_any_line. */
static bool read_plain_row(track_csv *csv, track_span line) {
    const char separator = csv->header.separator, *at = line.begin;
    for (size_t field = 0;; at++) {
        uint8_t column = csv->field_columns[field];
        if (column == UNUSED_FIELD)
            at = separator == ' ' ? NULL : skip_plain_field(at, line.end, separator);
        else if (csv->columns[column].kind == TRACK_WHOLE)
            at = track_scan_whole(at, &csv->values[column].whole);
        else
            at = track_scan_real(at, csv->plain_mark, &csv->values[column].real);
        if (!at || ++field == csv->header.field_count)
            return at == line.end;
        if (*at != separator)
            return false;
    }
}

static bool read_value(track_csv *csv, size_t column, track_span field) {
    track_value *value = &csv->values[column];
    bool is_real = csv->columns[column].kind == TRACK_REAL;
    char mark = csv->decimal_mark;
    const char *fault = is_real ? track_parse_real(field, &mark, &value->real)
                                : track_parse_whole(field, &mark, &value->whole);
    if (!fault && is_real && fabs(value->real) > TRACK_MAX_REAL)
        fault = "is too large";
    if (!fault && csv->decimal_mark && mark != csv->decimal_mark)
        fault =
            "has another decimal mark than the numbers before it; use one mark, and no thousands separators";
    size_t length = track_span_length(field);
    if (fault)
        return TRACK_REFUSE(csv, column, "'%.*s' %s", (int)(length < QUOTED_BYTES ? length : QUOTED_BYTES),
                            field.begin, fault);
    csv->decimal_mark = mark;
    if (mark && mark != csv->header.separator)
        csv->plain_mark = mark;
    return true;
}

typedef struct line_shape {
    size_t field_count, filled_count; /* the latter without empty fields at the end */
    track_span fields[TRACK_MAX_COLUMNS];
    bool has_open_quote, has_text_after_quote;
} line_shape;

static line_shape shape_of(const track_csv *csv, track_fields fields) {
    line_shape shape = {0};
    for (track_span field; track_fields_next(&fields, &field); shape.field_count++) {
        if (shape.field_count < csv->header.field_count &&
            csv->field_columns[shape.field_count] != UNUSED_FIELD)
            shape.fields[csv->field_columns[shape.field_count]] = field;
        if (field.begin < field.end)
            shape.filled_count = shape.field_count + 1;
    }
    shape.has_open_quote = fields.has_open_quote;
    shape.has_text_after_quote = fields.has_text_after_quote;
    return shape;
}

static line_shape split_line(const track_csv *csv, track_span line) {
    return shape_of(csv, track_fields_of(line, csv->header.separator));
}

static bool read_values(track_csv *csv, const line_shape *shape) {
    size_t expected = csv->header.named_count;
    if (shape->field_count < expected || shape->filled_count > csv->header.field_count)
        return TRACK_FAIL("%s:%zu: column %zu: the row has %zu fields, but the header has %zu", csv->path,
                          line_number(csv),
                          (shape->field_count < expected ? shape->field_count : expected) + 1,
                          shape->field_count, expected);
    for (size_t column = 0; column < csv->column_count; column++)
        if (!read_value(csv, column, shape->fields[column]))
            return false;
    return true;
}

static line_shape split_despite_stray_quotes(const track_csv *csv, track_span line) {
    track_fields fields = track_fields_of(line, csv->header.separator);
    fields.ignores_stray_quotes = true;
    const line_shape shape = shape_of(csv, fields);
    if (shape.filled_count <= csv->header.field_count)
        return shape;
    fields.stray_separators = shape.filled_count - csv->header.field_count;
    return shape_of(csv, fields);
}

static bool could_be_row(const track_csv *csv, track_span line) {
    track_csv trial = *csv;
    const line_shape shape = split_despite_stray_quotes(csv, line);
    return read_values(&trial, &shape);
}

/* Also true of a row with a wrong value. */
static bool looks_like_row(const track_csv *csv, track_span line) {
    track_csv trial = *csv;
    const line_shape shape = split_despite_stray_quotes(csv, line);
    if (shape.field_count < csv->header.named_count)
        return false;
    for (size_t column = 0; column < csv->column_count; column++)
        if (read_value(&trial, column, shape.fields[column]))
            return true;
    return false;
}

static size_t count_lines(const track_csv *csv, track_span lines,
                          bool (*counts)(const track_csv *, track_span)) {
    size_t count = 0;
    for (const char *at = lines.begin, *begin = at; at <= lines.end; at++) {
        if (at == lines.end || *at == '\n' || *at == '\r') {
            count += counts(csv, (track_span){begin, at});
            begin = at + 1;
        }
    }
    return count;
}

/* Each further line is split again, so their number is bounded to keep the time linear. */
static bool add_quoted_line(track_csv *csv, track_span *line, size_t first_line, size_t open_column) {
    const bool has_room = line_number(csv) - first_line < TRACK_MAX_LINES_IN_ROW;
    const track_read read = has_room ? track_text_extend(csv->text, line) : TRACK_READ_END;
    if (read == TRACK_READ_END)
        return TRACK_FAIL("%s:%zu: column %zu: a quote is not closed", csv->path, first_line, open_column);
    return read == TRACK_READ_ONE;
}

static bool refuse_stray_quote(const track_csv *csv, size_t first_line, size_t column) {
    return TRACK_FAIL("%s:%zu: column %zu: a stray quote joins lines %zu to %zu into one row; remove it, "
                      "or close it on its line",
                      csv->path, first_line, column, first_line, line_number(csv));
}

static bool join_quoted_lines(track_csv *csv, track_span line, line_shape *shape) {
    const size_t first_line = line_number(csv), first_column = shape->field_count;
    for (; shape->has_open_quote; *shape = split_line(csv, line))
        if (!add_quoted_line(csv, &line, first_line, shape->field_count))
            return false;
    /* Two ditto marks are a well-formed field, so only the lines between them show that rows would be lost.
     */
    if (shape->has_text_after_quote || count_lines(csv, line, could_be_row) > 1)
        return refuse_stray_quote(csv, first_line, first_column);
    return true;
}

typedef enum line_kind { LINE_REFUSED, LINE_SKIPPED, LINE_ROW } line_kind;

/* A spreadsheet's #REF! or #N/A in the first column is a broken row, not a comment. */
static bool is_comment(track_span line) {
    static const char *const errors[] = {"#N/A", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#DIV/0!", "#NULL!"};
    line = track_span_trim(line);
    if (line.begin == line.end || *line.begin != '#')
        return false;
    for (size_t i = 0; i < TRACK_COUNT_OF(errors); i++)
        if (track_span_length(line) >= strlen(errors[i]) &&
            memcmp(line.begin, errors[i], strlen(errors[i])) == 0)
            return false;
    return true;
}

/* Under an unused first column, such as a colour or a label, a row may well start with '#'. */
static bool check_comment(const track_csv *csv, track_span line) {
    return csv->field_columns[0] != UNUSED_FIELD || !could_be_row(csv, line) ||
           TRACK_FAIL(
               "%s:%zu: column 1: this could be a row or a comment; quote its first field, or delete it",
               csv->path, line_number(csv));
}

static line_kind read_any_line(track_csv *csv, track_span line) {
    if (line.begin == line.end)
        return LINE_SKIPPED;
    /* What was taken for the header may have been a comment that lists the columns. */
    if (csv->row_count == 0 && csv->is_header_a_comment && !is_comment(line)) {
        track_header header = track_header_match(line, csv->columns, csv->column_count);
        csv->is_header_a_comment = false;
        if (header.found_count == csv->column_count)
            return adopt_header(csv, &header) ? LINE_SKIPPED : LINE_REFUSED;
    }
    if (is_comment(line))
        return check_comment(csv, line) ? LINE_SKIPPED : LINE_REFUSED;
    line_shape shape = split_line(csv, line);
    if (shape.has_open_quote && !join_quoted_lines(csv, line, &shape))
        return LINE_REFUSED;
    if (shape.filled_count == 0)
        return LINE_SKIPPED;
    return read_values(csv, &shape) ? LINE_ROW : LINE_REFUSED;
}

/* `found` names every column, but a spreadsheet's wrapped names may go on below it. */
static bool finish_header(track_csv *csv, track_header_lines found) {
    track_header *header = &found.header;
    const size_t open_column = header->field_count;
    const bool is_one_line = found.first_line == line_number(csv);
    csv->is_header_a_comment = is_one_line && is_comment(found.lines);
    if (csv->is_header_a_comment || (is_one_line && !header->has_open_quote))
        return adopt_header(csv, header);
    for (; header->has_open_quote; *header = track_header_match(found.lines, csv->columns, csv->column_count))
        if (!add_quoted_line(csv, &found.lines, found.first_line, header->field_count))
            return false;
    if (header->found_count < csv->column_count)
        return refuse_header(csv, header, found.first_line);
    if (!adopt_header(csv, header))
        return false;
    if (header->has_text_after_quote || count_lines(csv, found.lines, looks_like_row) > 0)
        return refuse_stray_quote(csv, found.first_line, open_column);
    return true;
}

static bool read_header(track_csv *csv) {
    track_header_lines best;
    if (!track_header_search(csv->text, csv->columns, csv->column_count, &best))
        return false;
    if (best.header.found_count < csv->column_count)
        return refuse_header(csv, &best.header, best.first_line);
    return finish_header(csv, best);
}

static bool read_rows(track_csv *csv, track_row_function *take_row, void *context) {
    for (;;) {
        track_span line;
        track_read read = track_text_next(csv->text, &line);
        if (read != TRACK_READ_ONE)
            return read == TRACK_READ_END;
        line_kind kind = read_plain_row(csv, line) ? LINE_ROW : read_any_line(csv, line);
        if (kind == LINE_REFUSED || (kind == LINE_ROW && !take_row(context, csv, csv->values)))
            return false;
        csv->row_count += kind == LINE_ROW;
    }
}

bool track_csv_read(const char *path, const track_column *columns, size_t column_count,
                    track_row_function *take_row, void *context) {
    track_csv csv = {
        .path = path, .text = track_text_open(path), .columns = columns, .column_count = column_count};
    bool succeeded = csv.text && read_header(&csv) && read_rows(&csv, take_row, context);
    track_text_close(csv.text);
    free(csv.field_columns);
    return succeeded;
}
