#include "text.h"

#include "bytes.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 17 };

typedef enum encoding { UTF_8, UTF_16_LITTLE, UTF_16_BIG } encoding;

struct track_text {
    const char *path;
    track_bytes *bytes;
    encoding encoding;
    size_t line_number;
    uint64_t bytes_read;
    bool is_exhausted;
    bool has_returns; /* false while no CR was seen, which allows the faster search */
    char *line, *next, *end;
    char buffer[TRACK_MAX_LINE_BYTES + CHUNK_BYTES + 4];
};

/* Column names and numbers are ASCII, so any other character only has to stay wrong. */
static size_t narrow_utf_16(char *chunk, size_t count, encoding encoding) {
    size_t low = encoding == UTF_16_BIG;
    for (size_t i = 0; i < count / 2; i++) {
        bool is_ascii = chunk[2 * i + 1 - low] == 0 && (unsigned char)chunk[2 * i + low] < 0x80;
        chunk[i] = (char)(is_ascii ? chunk[2 * i + low] : '?');
    }
    return count / 2;
}

static void skip_byte_order_mark(track_text *text) {
    if (memcmp(text->buffer, "\xEF\xBB\xBF", 3) == 0)
        text->next += 3;
    else if (memcmp(text->buffer, "\xFF\xFE", 2) == 0)
        text->encoding = UTF_16_LITTLE;
    else if (memcmp(text->buffer, "\xFE\xFF", 2) == 0)
        text->encoding = UTF_16_BIG;
    text->next += text->encoding != UTF_8;
    text->line = text->next;
}

static size_t count_line_feeds(const char *begin, const char *end) {
    size_t count = 0;
    for (; begin < end; begin++)
        count += *begin == '\n';
    return count;
}

/* Keeps the line in progress, and reads more behind it. */
static bool refill(track_text *text) {
    size_t shift = (size_t)(text->line - text->buffer), count = 0;
    memmove(text->buffer, text->line, (size_t)(text->end - text->line));
    text->line -= shift;
    text->next -= shift;
    text->end -= shift;
    if (!track_bytes_read(text->bytes, text->end, CHUNK_BYTES, &count))
        return TRACK_FAIL("%s:%zu: %s", text->path,
                          text->line_number + count_line_feeds(text->next, text->end + count),
                          track_error_message());
    if (text->bytes_read == 0)
        skip_byte_order_mark(text);
    text->is_exhausted = count < CHUNK_BYTES;
    text->bytes_read += count;
    if (text->bytes_read > (uint64_t)TRACK_MAX_TEXT_GIB << 30)
        return TRACK_FAIL("%s:%zu: the text is longer than the limit of %d GiB", text->path,
                          text->line_number, TRACK_MAX_TEXT_GIB);
    if (text->encoding != UTF_8)
        count = narrow_utf_16(text->end, count, text->encoding);
    text->has_returns = text->has_returns || memchr(text->end, '\r', count);
    text->end += count;
    *text->end = '\n';
    return true;
}

static char *find_line_end(const track_text *text) {
    if (!text->has_returns)
        return rawmemchr(text->next, '\n');
    char *at = text->next;
    while (*at != '\n' && *at != '\r')
        at++;
    return at;
}

static track_read refuse_past_limit(const track_text *text, const char *what, int limit, const char *unit) {
    track_set_error("%s:%zu: the %s is longer than the limit of %d %s", text->path, text->line_number, what,
                    limit, unit);
    return TRACK_READ_FAILED;
}

track_read track_text_extend(track_text *text, track_span *line) {
    text->line_number++;
    char *end = find_line_end(text);
    /* The byte after a CR must be there too, to tell CR from CRLF. */
    while (end + 1 >= text->end && !text->is_exhausted && end - text->line <= TRACK_MAX_LINE_BYTES) {
        if (!refill(text))
            return TRACK_READ_FAILED;
        end = find_line_end(text);
    }
    if (end - text->line > TRACK_MAX_LINE_BYTES)
        return refuse_past_limit(text, "line", TRACK_MAX_LINE_BYTES, "bytes");
    if (text->next == text->end)
        return TRACK_READ_END;
    if (text->line_number > TRACK_MAX_LINES)
        return refuse_past_limit(text, "file", TRACK_MAX_LINES, "lines");
    *line = (track_span){text->line, end};
    text->next = end + (end < text->end) + (end + 1 < text->end && end[0] == '\r' && end[1] == '\n');
    return TRACK_READ_ONE;
}

track_read track_text_next(track_text *text, track_span *line) {
    text->line = text->next;
    return track_text_extend(text, line);
}

void track_text_forget_before(track_text *text, const char *begin) {
    text->line += begin - text->line;
}

size_t track_text_line_number(const track_text *text) {
    return text->line_number;
}

track_text *track_text_open(const char *path) {
    track_text *text = track_allocate(1, sizeof *text);
    if (text)
        text->bytes = track_bytes_open(path);
    if (!text || !text->bytes) {
        track_set_error("%s: %s", path, track_error_message());
        free(text);
        return NULL;
    }
    text->path = path;
    text->line = text->next = text->end = text->buffer;
    *text->end = '\n';
    return text;
}

void track_text_close(track_text *text) {
    if (text)
        track_bytes_close(text->bytes);
    free(text);
}

static bool compare_lines(track_text *first, track_text *second, bool *are_equal) {
    for (;;) {
        track_span one = {"", ""}, other = one;
        track_read read = track_text_next(first, &one), other_read = track_text_next(second, &other);
        if (read == TRACK_READ_FAILED || other_read == TRACK_READ_FAILED)
            return false;
        *are_equal = read == other_read;
        if (!*are_equal || read == TRACK_READ_END)
            return true;
        size_t length = track_span_length(one);
        *are_equal = length == track_span_length(other) && memcmp(one.begin, other.begin, length) == 0;
        if (!*are_equal)
            return true;
    }
}

bool track_text_compare(const char *first_path, const char *second_path, bool *are_equal) {
    track_text *first = track_text_open(first_path), *second = track_text_open(second_path);
    bool succeeded = first && second && compare_lines(first, second, are_equal);
    track_text_close(first);
    track_text_close(second);
    return succeeded;
}

static bool is_no_break_space(const char *at) {
    return at[0] == '\xC2' && at[1] == '\xA0';
}

track_span track_span_trim(track_span span) {
    while (span.begin < span.end) {
        bool has_two = span.end - span.begin >= 2;
        if (*span.begin == ' ' || *span.begin == '\t')
            span.begin++;
        else if (span.end[-1] == ' ' || span.end[-1] == '\t')
            span.end--;
        else if (has_two && is_no_break_space(span.begin))
            span.begin += 2;
        else if (has_two && is_no_break_space(span.end - 2))
            span.end -= 2;
        else
            break;
    }
    return span;
}
