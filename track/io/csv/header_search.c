#include "header_search.h"

static track_span last_line_of(track_span lines) {
    const char *begin = lines.end;
    while (begin > lines.begin && begin[-1] != '\n' && begin[-1] != '\r')
        begin--;
    return (track_span){begin, lines.end};
}

static bool may_go_on(const track_text *text, const track_header_lines *tried) {
    return track_text_line_number(text) - tried->first_line < TRACK_MAX_LINES_IN_ROW &&
           track_span_length(tried->lines) < TRACK_MAX_LINE_BYTES / 2 && track_header_may_go_on(tried->lines);
}

/* An open quote may start a wrapped name or stand in a title, so the lines below it are tried both ways. */
weft_status track_header_search(track_text *text, const track_csv_format *formats, size_t format_count,
                                track_header_lines *best) {
    *best = (track_header_lines){.header.format = formats};
    for (size_t open_line = 0; track_text_line_number(text) <= TRACK_MAX_TITLE_LINES;) {
        track_span lines;
        WEFT_TRY(open_line ? track_text_extend(text, &lines) : track_text_next(text, &lines));
        if (!lines.begin)
            break;
        const track_span last = last_line_of(lines);
        const track_header_lines alone = {last, track_text_line_number(text),
                                          track_header_match_any(last, formats, format_count)};
        track_header_lines joined = alone;
        if (open_line)
            joined =
                (track_header_lines){lines, open_line, track_header_match_any(lines, formats, format_count)};

        const bool is_joined_as_good =
            !joined.header.has_text_after_quote && joined.header.found_count >= alone.header.found_count;
        const track_header_lines *better = is_joined_as_good ? &joined : &alone;
        if (better->header.is_complete || better->header.found_count > best->header.found_count)
            *best = *better;
        if (best->header.is_complete) {
            track_text_forget_before(text, best->lines.begin);
            break;
        }
        if (open_line && may_go_on(text, &joined))
            continue;
        open_line = may_go_on(text, &alone) ? alone.first_line : 0;
        track_text_forget_before(text, last.begin);
    }
    return WEFT_OK;
}
