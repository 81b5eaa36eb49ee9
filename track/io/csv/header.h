/** Recognises the line that names the columns, and with it the separator. */
#ifndef TRACK_HEADER_H
#define TRACK_HEADER_H

#include "reader.h"

typedef struct track_header {
    const track_csv_format *format; /* set by track_header_match_any */
    char separator;
    size_t field_count;
    size_t named_count; /* without unnamed fields at the end, which rows may leave out */
    size_t found_count; /* of the columns that are not optional */
    bool is_complete;
    size_t fields[TRACK_MAX_COLUMNS];       /* for each column its field, from 1, or 0 if it is missing */
    size_t repeated_field, repeated_column; /* a field, from 1, that names a column again, or 0 */
    bool has_open_quote, has_text_after_quote;
} track_header;

/** Tries each separator, and keeps the one that finds the most columns. */
track_header track_header_match(track_span line, const track_column *columns, size_t column_count);

/** The match with the first format that is complete, or else with the one that has the most columns. */
track_header track_header_match_any(track_span line, const track_csv_format *formats, size_t format_count);

/** Whether, with some separator, the lines end inside a quoted name. */
bool track_header_may_go_on(track_span lines);

#endif
