#include "header.h"

#include "fields.h"

#include <ctype.h>

static const char SEPARATORS[] = ",;\t| ";

static bool is_word_gap(char character) {
    return character == '_' || character == ' ' || character == '-';
}

/* "Hit ID" and "hitId" both name hit_id. */
static bool has_name(track_span field, const char *name) {
    for (const char *at = field.begin; at < field.end; at++, name++) {
        if (*name == '_') {
            name++;
            at += is_word_gap(*at) && at + 1 < field.end;
        }
        if (!*name || tolower((unsigned char)*at) != *name)
            return false;
    }
    return !*name;
}

static void note_field(track_header *header, size_t column, bool is_optional) {
    if (header->fields[column]) {
        header->repeated_field = header->field_count;
        header->repeated_column = column;
    } else {
        header->fields[column] = header->field_count;
        header->found_count += !is_optional;
    }
}

static track_header match_with(char separator, track_span line, const track_column *columns,
                               size_t column_count) {
    track_header header = {.separator = separator};
    track_fields fields = track_fields_of(line, separator);
    for (track_span field; track_fields_next(&fields, &field);) {
        header.field_count++;
        if (field.begin < field.end)
            header.named_count = header.field_count;
        for (size_t column = 0; column < column_count; column++)
            if (has_name(field, columns[column].name))
                note_field(&header, column, columns[column].is_optional);
    }
    header.has_open_quote = fields.has_open_quote;
    header.has_text_after_quote = fields.has_text_after_quote;
    return header;
}

track_header track_header_match(track_span line, const track_column *columns, size_t column_count) {
    /* NumPy writes the header as a comment. */
    if (track_span_length(line) > 1 && line.begin[0] == '#' &&
        (line.begin[1] == ' ' || isalpha((unsigned char)line.begin[1])))
        line.begin++;
    track_header best = {0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        track_header header = match_with(*separator, line, columns, column_count);
        if (header.found_count > best.found_count)
            best = header;
    }
    best.is_complete = true;
    for (size_t column = 0; column < column_count; column++)
        best.is_complete = best.is_complete && (best.fields[column] || columns[column].is_optional);
    return best;
}

track_header track_header_match_any(track_span line, const track_csv_format *formats, size_t format_count) {
    track_header best = {0};
    for (const track_csv_format *format = formats; format < formats + format_count && !best.is_complete;
         format++) {
        const track_header header = track_header_match(line, format->columns, format->column_count);
        if (!best.format || header.is_complete || header.found_count > best.found_count) {
            best = header;
            best.format = format;
        }
    }
    return best;
}

bool track_header_may_go_on(track_span lines) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        const track_header header = match_with(*separator, lines, NULL, 0);
        if (header.has_open_quote && !header.has_text_after_quote)
            return true;
    }
    return false;
}
