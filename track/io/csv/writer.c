#include "writer.h"

#include "number.h"
#include "track/base/error.h"
#include "track/base/tables.h"

#include <errno.h>
#include <string.h>

enum { MOST_COLUMNS = 64, ROW_BYTES = (MOST_COLUMNS + 1) * (TRACK_NUMBER_BYTES + 2), BUFFER_BYTES = 1 << 15 };

static weft_status refuse(const char *path) {
    return track_fail(WEFT_ERROR_SYSTEM, "%s: cannot write it: %s", path, strerror(errno));
}

static size_t list_columns(const weft_table *table, weft_column columns[MOST_COLUMNS]) {
    const weft_schema *schema = weft_table_schema(table);
    size_t count = 0;
    for (const weft_field *field = schema->fields; field < schema->fields + schema->field_count; field++)
        if (field->role == WEFT_FIELD_COLUMN && field->number_size == field->size && count < MOST_COLUMNS)
            count += weft_table_column(table, field->name, &columns[count]) == WEFT_OK;
    return count;
}

static char *format_integer(char *target, const weft_field *field, const void *element) {
    uint64_t bits = field->size == 8   ? *(const uint64_t *)element
                    : field->size == 4 ? *(const uint32_t *)element
                    : field->size == 2 ? *(const uint16_t *)element
                                       : *(const uint8_t *)element;
    const uint64_t sign_bit = (uint64_t)1 << (8 * field->size - 1);
    if (field->number_kind == WEFT_NUMBER_SIGNED && (bits & sign_bit)) {
        *target++ = '-';
        bits = 2 * sign_bit - bits;
    }
    return track_format_whole(target, bits);
}

/* Files hold single precision, whatever the table does. */
static char *format_element(char *target, const weft_field *field, const void *element) {
    if (field->number_kind != WEFT_NUMBER_FLOAT)
        return format_integer(target, field, element);
    return track_format_float(target, field->size == sizeof(float) ? *(const float *)element
                                                                   : (float)*(const double *)element);
}

weft_status track_csv_print_rows(FILE *stream, const weft_table *table, const uint32_t *order,
                                 const uint64_t *first_field) {
    weft_column columns[MOST_COLUMNS];
    const size_t column_count = list_columns(table, columns);
    const uint64_t rows = column_count ? track_table_rows(table) : 0;
    char buffer[BUFFER_BYTES], *end = buffer;
    for (uint64_t row = 0; row < rows; row++) {
        if (first_field) {
            end = track_format_whole(end, *first_field);
            *end++ = ',';
        }
        for (size_t i = 0; i < column_count; i++) {
            end =
                format_element(end, columns[i].field, track_column_at(columns[i], order ? order[row] : row));
            *end++ = i + 1 < column_count ? ',' : '\n';
        }
        if (row + 1 < rows && end + ROW_BYTES < buffer + BUFFER_BYTES)
            continue;
        if (fwrite(buffer, (size_t)(end - buffer), 1, stream) != 1)
            return track_fail(WEFT_ERROR_SYSTEM, "cannot write it: %s", strerror(errno));
        end = buffer;
    }
    return WEFT_OK;
}

weft_status track_csv_draft(atomic_file *file, const char *path, const weft_table *table,
                            const uint32_t *order) {
    if (!atomic_file_open(file, path))
        return refuse(path);
    weft_column columns[MOST_COLUMNS];
    const size_t column_count = list_columns(table, columns);
    for (size_t i = 0; i < column_count; i++)
        fprintf(file->stream, "%s%c", columns[i].field->name, i + 1 < column_count ? ',' : '\n');
    const weft_status status = track_csv_print_rows(file->stream, table, order, NULL);
    if (status != WEFT_OK)
        return track_fail(status, "%s: %s", path, weft_error_message());
    return fflush(file->stream) == 0 ? WEFT_OK : refuse(path);
}

weft_status track_csv_commit(atomic_file *file, const char *path) {
    return atomic_file_commit(file) ? WEFT_OK : refuse(path);
}

weft_status track_csv_write(const char *path, const weft_table *table) {
    atomic_file file = {0};
    weft_status status = track_csv_draft(&file, path, table, NULL);
    if (status == WEFT_OK)
        status = track_csv_commit(&file, path);
    atomic_file_discard(&file);
    return status;
}
