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
    if (at < end && *at == '"') {
        at = find_closing_quote(at + 1, end);
        fields->has_open_quote = at == end;
    }
    while (at < end && !is_separator(fields, *at))
        at++;
    *field = unquote(track_span_trim((track_span){begin, at}));
    fields->is_finished = at == end;
    fields->rest.begin = at + !fields->is_finished;
    return true;
}
