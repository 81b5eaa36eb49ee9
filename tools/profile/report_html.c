/* One page with no scripts, which loads nothing. */
#include "sheets.h"
#include "support/escape.h"

#include <math.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    ":root{color-scheme:light dark}\n"
    "body{font:14px/1.45 system-ui,sans-serif;max-width:76em;margin:2em auto;padding:0 1em}\n"
    "h2{margin:1.6em 0 .4em}h1,h3,.note,td:first-child{overflow-wrap:anywhere}h3{margin:0}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2em .7em;text-align:right;white-space:nowrap;border-bottom:1px solid #8884}\n"
    "th:first-child,td:first-child{text-align:left;white-space:normal;min-width:11em}\n"
    ".note{border-left:4px solid #e69f00;background:#e69f0022;padding:.4em .8em}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(30em,100%),1fr));gap:1em;align-"
    "items:start}\n"
    ".card{border:1px solid #8886;border-radius:6px;padding:.8em}.card p{margin:.1em 0 .4em;opacity:.75}\n"
    "svg{width:100%}svg text{font-size:11px;fill:currentColor}svg rect{fill:#3b82c4}\n"
    "svg line{stroke:currentColor;stroke-dasharray:3 3}summary{cursor:pointer}\n"
    "</style>\n";

enum { PICTURE_WIDTH = 500, BAR_START = 60, LONGEST_BAR = 370, ROW_HEIGHT = 16 };

static void write_table(FILE *stream, const sheet *table) {
    fputs("<div class=\"scroll\">", stream);
    sheet_write_html(stream, table);
    fputs("</div>\n", stream);
}

static void write_section(FILE *stream, const char *title, const sheet *table) {
    fprintf(stream, "<h2>%s</h2>\n", title);
    write_table(stream, table);
}

static void write_picture(FILE *stream, const entry *self) {
    double longest = 1;
    size_t height = self->thread_count * ROW_HEIGHT;
    for (size_t i = 0; i < self->thread_count; i++)
        longest = fmax(longest, self->threads[i].counts[CPU_TIME].value);
    fprintf(stream, "<svg viewBox=\"0 0 %d %zu\" role=\"img\" aria-label=\"CPU time of each thread\">\n",
            PICTURE_WIDTH, height);
    for (size_t i = 0; i < self->thread_count; i++) {
        double time = self->threads[i].counts[CPU_TIME].value;
        size_t top = i * ROW_HEIGHT;
        char text[32];
        format_nanoseconds(text, sizeof text, time);
        fprintf(stream, "<text x=\"%d\" y=\"%zu\" text-anchor=\"end\">%ld</text>", BAR_START - 6, top + 12,
                self->threads[i].tid);
        fprintf(stream, "<rect x=\"%d\" y=\"%zu\" width=\"%.1f\" height=\"%d\"/>", BAR_START, top + 2,
                LONGEST_BAR * time / longest, ROW_HEIGHT - 4);
        fprintf(stream, "<text x=\"%d\" y=\"%zu\" text-anchor=\"end\">%s</text>\n", PICTURE_WIDTH, top + 12,
                text);
    }
    double mean = BAR_START + LONGEST_BAR / entry_imbalance(self);
    if (self->thread_count > 1 && !isnan(mean))
        fprintf(stream, "<line x1=\"%.1f\" x2=\"%.1f\" y1=\"0\" y2=\"%zu\"/>", mean, mean, height);
    fputs("</svg>\n", stream);
}

static void write_path(FILE *stream, const entry *self) {
    if (self->parent) {
        write_path(stream, self->parent);
        fputs(" / ", stream);
    }
    write_html_text(stream, self->where->name);
}

static void write_card(FILE *stream, const entry *self, const char *subject) {
    fputs("<div class=\"card\"><h3>", stream);
    write_path(stream, self);
    fprintf(stream, "</h3>\n<p>CPU time on %zu thread%s", self->thread_count,
            self->thread_count == 1 ? "" : "s");
    if (self->thread_count > 1 && !isnan(entry_imbalance(self)))
        fprintf(stream, "; the busiest has %.2f times the mean (dashed)", entry_imbalance(self));
    fputs("</p>\n", stream);
    write_picture(stream, self);
    sheet table = {0};
    begin_counter_sheet(&table, subject);
    add_counter_rows(&table, self);
    fputs("<details><summary>Counters</summary>", stream);
    write_table(stream, &table);
    fputs("</details></div>\n", stream);
    sheet_free(&table);
}

static void write_cards(FILE *stream, const char *title, const char *subject, const struct entry_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->thread_count == 0)
            continue;
        if (count++ == 0)
            fprintf(stream, "<h2>%s</h2>\n<div class=\"cards\">\n", title);
        write_card(stream, list->items[i], subject);
    }
    fputs(count ? "</div>\n" : "", stream);
}

static void write_note(void *stream, const char *note) {
    fputs("<p class=\"note\">", stream);
    write_html_text(stream, note);
    fputs("</p>\n", stream);
}

void report_write_html(FILE *stream, const report *self) {
    char run[256];
    describe_run(self, run, sizeof run);
    fprintf(stream, "%s<title>Profile of ", head);
    write_html_text(stream, run);
    fputs("</title>\n<h1>Profile of ", stream);
    write_html_text(stream, run);
    fputs("</h1>\n", stream);
    report_visit_notes(self, write_note, stream);
    write_overview(stream, self, write_section);
    write_cards(stream, "Kernels by thread", "kernel and thread", &self->lists[SITE_KERNEL]);
    write_cards(stream, "Regions by thread, inclusive", "region and thread", &self->lists[SITE_REGION]);
    fputs("</html>\n", stream);
}
