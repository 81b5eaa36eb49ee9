/** The lines of a text file: plain or gzipped, UTF-8 or UTF-16, with LF, CRLF or CR between lines. */
#ifndef TRACK_TEXT_H
#define TRACK_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/status.h>

enum { TRACK_MAX_LINE_BYTES = 65536, TRACK_MAX_LINES = 20000000, TRACK_MAX_TEXT_GIB = 4 };

typedef struct track_text track_text;

typedef struct track_span {
    const char *begin, *end;
} track_span;

/** Borrows `path`. Close it even after a failure. */
weft_status track_text_open(const char *path, track_text **text);
/** The same for a file whose lines may be longer than TRACK_MAX_LINE_BYTES. */
weft_status track_text_open_wide(const char *path, int most_line_bytes, track_text **text);
void track_text_close(track_text *text);

/**
 * The next line without its ending, valid until the next call. The byte at `line->end` is CR or LF. After the
 * last line, `line->begin` is NULL.
 */
weft_status track_text_next(track_text *text, track_span *line);
/** Adds the following line to the latest one, for a quoted field that has a line break in it. */
weft_status track_text_extend(track_text *text, track_span *line);
/** Makes the latest line start at `begin`, which lies in it, for the next track_text_extend. */
void track_text_forget_before(track_text *text, const char *begin);
/**
 * What has been read of the lines after the latest, for a caller that finds their ends itself. The byte at
 * its end is LF, and it may stop inside a line.
 */
track_span track_text_pending(const track_text *text);
/** Moves on to `next`, which lies in that, past so many whole lines. */
void track_text_skip(track_text *text, const char *next, size_t line_count);
/** The number of the latest line, from 1. */
size_t track_text_line_number(const track_text *text);

/** Finds out whether two files hold the same lines. */
weft_status track_text_compare(const char *first_path, const char *second_path, bool *are_equal);

/** Without blanks, including no-break spaces, at either end. */
track_span track_span_trim(track_span span);

static inline size_t track_span_length(track_span span) {
    return (size_t)(span.end - span.begin);
}

#endif
