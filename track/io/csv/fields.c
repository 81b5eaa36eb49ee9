#include "fields.h"

track_fields track_fields_of(track_span line, char separator) {
    return (track_fields){.rest = separator == ' ' ? track_span_trim(line) : line, .separator = separator};
}

static bool is_separator(const track_fields *fields, char character) {
    return character == fields->separator || (fields->separator == ' ' && character == '\t');
}

/* Returns the closing quote, or the end. Two quotes in a row stand for one. */
static const char *find_closing_quote(const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at != '"')
            continue;
        if (at + 1 == end || at[1] != '"')
            break;
        at++;
    }
    return at;
}

static const char *find_separator(const track_fields *fields, const char *at) {
    while (at < fields->rest.end && !is_separator(fields, *at))
        at++;
    return at;
}

static const char *skip_stray_separators(track_fields *fields, const char *at) {
    const char *end = fields->rest.end;
    for (; fields->stray_separators > 0; fields->stray_separators--) {
        at = find_separator(fields, at);
        at += at < end;
        while (fields->separator == ' ' && at < end && is_separator(fields, *at))
            at++;
    }
    return at;
}

/* Returns where the search for the separator goes on. */
static const char *skip_quoted_text(track_fields *fields, const char *opening) {
    const char *closing = find_closing_quote(opening + 1, fields->rest.end);
    const bool is_open = closing == fields->rest.end;
    const track_span after = {closing + !is_open, find_separator(fields, closing)};
    const bool goes_on = track_span_length(track_span_trim(after)) > 0;
    if (fields->ignores_stray_quotes && (is_open || goes_on))
        return skip_stray_separators(fields, opening);
    fields->has_open_quote = is_open;
    fields->has_text_after_quote |= goes_on;
    return closing;
}

static track_span unquote(track_span field) {
    bool is_quoted = track_span_length(field) >= 2 && *field.begin == field.end[-1] &&
                     (*field.begin == '"' || *field.begin == '\'');
    return is_quoted ? track_span_trim((track_span){field.begin + 1, field.end - 1}) : field;
}

bool track_fields_next(track_fields *fields, track_span *field) {
    if (fields->is_finished)
        return false;
    const char *at = fields->rest.begin, *end = fields->rest.end;
    while (at < end && (*at == ' ' || (*at == '\t' && fields->separator != '\t')))
        at++;
    const char *begin = at;
    if (at < end && *at == '"')
        at = skip_quoted_text(fields, at);
    at = find_separator(fields, at);
    *field = unquote(track_span_trim((track_span){begin, at}));
    fields->is_finished = at == end;
    fields->rest.begin = at + !fields->is_finished;
    return true;
}
