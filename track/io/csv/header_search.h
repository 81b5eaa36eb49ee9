/** Finds the header below any title lines. */
#ifndef TRACK_HEADER_SEARCH_H
#define TRACK_HEADER_SEARCH_H

#include "header.h"

typedef struct track_header_lines {
    track_span lines; /* several, if a quoted name has a line break */
    size_t first_line;
    track_header header;
} track_header_lines;

/**
 * Reads until every column of a format is named, and leaves those lines as the text's latest; a quote may
 * still be open at their end. If that never happens, `best` is what came closest, and its `lines` are not
 * valid. It fails only if the text cannot be read.
 */
weft_status track_header_search(track_text *text, const track_csv_format *formats, size_t format_count,
                                track_header_lines *best);

#endif
