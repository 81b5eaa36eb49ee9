#include "text.h"

#include "bytes.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Two bytes of UTF-16 become at most three of UTF-8. */
enum { CHUNK_BYTES = 1 << 17, UTF_8_GROWTH = 3, LONGEST_CHARACTER = 4 };

struct track_text {
    const char *path;
    track_bytes *bytes;
    size_t line_number;
    int most_line_bytes;
    uint64_t bytes_read;
    bool is_exhausted;
    bool has_returns; /* false while no CR was seen, which allows the faster search */
    bool is_utf_16;
    iconv_t converter;
    size_t unconverted_count; /* the start of a character that the next chunk completes */
    char *line, *next, *end;
    char unconverted[CHUNK_BYTES + LONGEST_CHARACTER];
    char buffer[]; /* for the longest line, and the chunk that follows it */
};

static weft_status read_byte_order_mark(track_text *text) {
    if (memcmp(text->buffer, "\xEF\xBB\xBF", 3) == 0)
        text->line = text->next += 3;
    if (memcmp(text->buffer, "\xFF\xFE", 2) != 0 && memcmp(text->buffer, "\xFE\xFF", 2) != 0)
        return WEFT_OK;
    text->converter = iconv_open("UTF-8", "UTF-16");
    text->is_utf_16 = (intptr_t)text->converter != -1;
    text->most_line_bytes *= UTF_8_GROWTH;
    return text->is_utf_16
               ? WEFT_OK
               : track_fail(WEFT_ERROR_SYSTEM, "%s: cannot read UTF-16: %s", text->path, strerror(errno));
}

/* Converts the `count` bytes at the end of the text, and says how many they have become. */
static size_t convert_utf_16(track_text *text, size_t count) {
    memcpy(text->unconverted + text->unconverted_count, text->end, count);
    char *source = text->unconverted, *target = text->end;
    size_t left = text->unconverted_count + count, room = 2 * (size_t)CHUNK_BYTES - LONGEST_CHARACTER;
    /* Half of a surrogate pair does no harm in a column that is not read, and in a number it stays wrong. */
    while (iconv(text->converter, &source, &left, &target, &room) == (size_t)-1 && errno == EILSEQ) {
        *target++ = '?';
        room--;
        source += 2;
        left -= 2;
    }
    memmove(text->unconverted, source, left);
    text->unconverted_count = left;
    return (size_t)(target - text->end);
}

static size_t count_line_feeds(const char *begin, const char *end) {
    size_t count = 0;
    for (; begin < end; begin++)
        count += *begin == '\n';
    return count;
}

static weft_status refill(track_text *text) {
    const size_t shift = (size_t)(text->line - text->buffer);
    size_t count = 0;
    memmove(text->buffer, text->line, (size_t)(text->end - text->line));
    text->line -= shift;
    text->next -= shift;
    text->end -= shift;
    const weft_status status = track_bytes_read(text->bytes, text->end, CHUNK_BYTES, &count);
    if (status != WEFT_OK)
        return track_fail(status, "%s:%zu: %s", text->path,
                          text->line_number + count_line_feeds(text->next, text->end + count),
                          weft_error_message());
    if (text->bytes_read == 0)
        WEFT_TRY(read_byte_order_mark(text));
    text->is_exhausted = count < CHUNK_BYTES;
    text->bytes_read += count;
    if (text->bytes_read > (uint64_t)TRACK_MAX_TEXT_GIB << 30)
        return track_fail(WEFT_ERROR_RANGE, "%s:%zu: the text is longer than the limit of %d GiB", text->path,
                          text->line_number, TRACK_MAX_TEXT_GIB);
    if (text->is_utf_16)
        count = convert_utf_16(text, count);
    text->has_returns = text->has_returns || memchr(text->end, '\r', count);
    text->end += count;
    *text->end = '\n';
    return WEFT_OK;
}

static char *find_line_end(const track_text *text) {
    if (!text->has_returns)
        return rawmemchr(text->next, '\n');
    char *at = text->next;
    while (*at != '\n' && *at != '\r')
        at++;
    return at;
}

static weft_status refuse_past_limit(const track_text *text, const char *what, int limit, const char *unit) {
    return track_fail(WEFT_ERROR_RANGE, "%s:%zu: the %s is longer than the limit of %d %s", text->path,
                      text->line_number, what, limit, unit);
}

weft_status track_text_extend(track_text *text, track_span *line) {
    *line = (track_span){0};
    text->line_number++;
    char *end = find_line_end(text);
    /* The byte after a CR must be there too, to tell CR from CRLF. */
    while (end + 1 >= text->end && !text->is_exhausted && end - text->line <= text->most_line_bytes) {
        WEFT_TRY(refill(text));
        end = find_line_end(text);
    }
    if (end - text->line > text->most_line_bytes)
        return refuse_past_limit(text, "line", text->most_line_bytes, "bytes");
    if (text->next == text->end)
        return WEFT_OK;
    if (text->line_number > TRACK_MAX_LINES)
        return refuse_past_limit(text, "file", TRACK_MAX_LINES, "lines");
    *line = (track_span){text->line, end};
    text->next = end + (end < text->end) + (end + 1 < text->end && end[0] == '\r' && end[1] == '\n');
    return WEFT_OK;
}

weft_status track_text_next(track_text *text, track_span *line) {
    text->line = text->next;
    return track_text_extend(text, line);
}

void track_text_forget_before(track_text *text, const char *begin) {
    text->line += begin - text->line;
}

track_span track_text_pending(const track_text *text) {
    return (track_span){text->next, text->end};
}

void track_text_skip(track_text *text, const char *next, size_t line_count) {
    text->line = text->next += next - text->next;
    text->line_number += line_count;
}

size_t track_text_line_number(const track_text *text) {
    return text->line_number;
}

weft_status track_text_open(const char *path, track_text **text) {
    return track_text_open_wide(path, TRACK_MAX_LINE_BYTES, text);
}

weft_status track_text_open_wide(const char *path, int most_line_bytes, track_text **text) {
    track_text *made = *text =
        track_allocate(1, sizeof *made + UTF_8_GROWTH * (size_t)most_line_bytes + 2 * (size_t)CHUNK_BYTES);
    const weft_status status = made ? track_bytes_open(path, &made->bytes) : WEFT_ERROR_MEMORY;
    if (status != WEFT_OK)
        return track_fail(status, "%s: %s", path, weft_error_message());
    made->path = path;
    made->most_line_bytes = most_line_bytes;
    made->line = made->next = made->end = made->buffer;
    *made->end = '\n';
    return WEFT_OK;
}

void track_text_close(track_text *text) {
    if (!text)
        return;
    if (text->is_utf_16)
        iconv_close(text->converter);
    track_bytes_close(text->bytes);
    free(text);
}

static weft_status compare_lines(track_text *first, track_text *second, bool *are_equal) {
    do {
        track_span one, other;
        WEFT_TRY(track_text_next(first, &one));
        WEFT_TRY(track_text_next(second, &other));
        *are_equal = !one.begin && !other.begin;
        if (!one.begin || !other.begin)
            break;
        const size_t length = track_span_length(one);
        *are_equal = length == track_span_length(other) && memcmp(one.begin, other.begin, length) == 0;
    } while (*are_equal);
    return WEFT_OK;
}

weft_status track_text_compare(const char *first_path, const char *second_path, bool *are_equal) {
    track_text *first = NULL, *second = NULL;
    weft_status status = track_text_open(first_path, &first);
    if (status == WEFT_OK)
        status = track_text_open(second_path, &second);
    if (status == WEFT_OK)
        status = compare_lines(first, second, are_equal);
    track_text_close(first);
    track_text_close(second);
    return status;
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
