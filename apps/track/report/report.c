#include "report.h"

#include "sections.h"
#include "support/escape.h"

#include <stdlib.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>weft-track report</title>\n<style>\n"
    ":root{color-scheme:light "
    "dark;--ink:#1c2430;--soft:#5b6675;--line:#dfe3e8;--true:#0b62b8;--fake:#e0821a}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e3e8ef;--soft:#a3adba;--line:#333b46;--true:#62b0ff}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);max-width:1180px;margin:2em auto;padding:0 "
    "1em}\n"
    "h2{margin-top:1.8em;border-bottom:1px solid "
    "var(--line);overflow-wrap:anywhere}h3{font-size:1em;margin:.4em 0}\n"
    "th{text-align:left;font-weight:400;color:var(--soft);padding-right:1.5em;white-space:nowrap;vertical-"
    "align:top}\n"
    "td{font-variant-numeric:tabular-nums}pre{overflow:auto}label{margin-right:1.2em}\n"
    ".figures{display:flex;flex-wrap:wrap;gap:1em;margin-top:.6em}figure{margin:0;min-width:0;flex:1 1 "
    "480px}\n"
    "figcaption{color:var(--soft);font-size:.88em}svg{width:100%;display:block}\n"
    "text{font-size:13px;fill:var(--soft);text-anchor:middle}text.left{text-anchor:end}\n"
    "path,rect{fill:none}.grid{stroke:var(--line)}.frame{stroke:var(--soft)}\n"
    ".points{stroke:var(--soft);stroke-width:1.3;stroke-linecap:round}\n"
    ".true{stroke:var(--true);stroke-width:.3}.fake{stroke:var(--fake);stroke-width:.3}\n"
    ".track{stroke-width:.5}.track.fake{stroke-width:1.2}.stem{stroke-width:1.6}\n"
    ".missed{stroke:var(--soft);stroke-width:1.6}.curve{stroke:var(--fake);stroke-width:1.5}\n"
    ".key-true{color:var(--true)}.key-fake{color:var(--fake)}.key-points{color:var(--soft)}\n"
    "#show-true:not(:checked)~div .true,#show-fake:not(:checked)~div .fake,\n"
    "#show-points:not(:checked)~div .points{display:none}\n"
    ".marker{stroke:var(--true);fill:var(--true)}.histogram{stroke:var(--true);fill:var(--true);fill-opacity:"
    ".2}\n"
    ".bars{width:100%}.bars td{text-align:right;white-space:nowrap;padding-right:.8em}.bars "
    "td+td{width:60%}\n"
    ".bars div{height:.8em;min-width:1px;background:var(--true)}\n"
    "</style></head><body>\n<h1>weft-track report</h1>\n";

static void write_summary_line(FILE *stream, const char *label, const char *text) {
    fprintf(stream, "<tr><th>%s</th><td>", label);
    write_html_text(stream, text);
    fputs("</td></tr>\n", stream);
}

static void begin_figures(FILE *stream, const char *heading) {
    fprintf(stream, "<section><h2>%s</h2>\n<div class=\"figures\">\n", heading);
}

static void end_figures(FILE *stream) {
    fputs("</div></section>\n", stream);
}

static void write_group(FILE *stream, const track_report *report, const char *heading,
                        track_histogram_group *list) {
    begin_figures(stream, heading);
    track_report_histograms(stream, report, list);
    end_figures(stream);
}

static void write_histograms(FILE *stream, const track_report *report) {
    if (report->summary->score.events) {
        write_group(stream, report, "Efficiency and resolution", track_list_seed_scores);
    } else if (report->summary->quality.events) {
        write_group(stream, report, "Efficiency, fakes and duplicates", track_list_track_scores);
        write_group(stream, report, "Resolution and pulls", track_list_fit_errors);
    } else {
        fputs("<section><h2>Efficiency and resolution</h2>\n<p>These need truth and particles files, and no "
              "reconstructed event had both.</p></section>\n",
              stream);
    }
    if (report->run.settings->to != TRACK_TO_TRACKS)
        return;
    write_group(stream, report, "All tracks", track_list_track_census);
    begin_figures(stream, "Vertices");
    if (report->sample->prefix)
        track_report_beam(stream, report->sample);
    track_report_histograms(stream, report, track_list_vertex_census);
    end_figures(stream);
}

bool track_report_write(FILE *stream, const track_report *report) {
    fprintf(stream, "%s<table>\n", head);
    track_summary_describe(report->summary, &report->run, stream, write_summary_line);
    fputs("</table>\n", stream);
    if (report->sample->prefix)
        track_report_views(stream, report->sample);
    write_histograms(stream, report);
    if (!track_report_times(stream, report))
        return false;
    fputs("<section><h2>Settings</h2><details><summary>weft-track " WEFT_PROGRAM_VERSION "</summary><pre>",
          stream);
    char *settings = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&settings, &size);
    if (text) {
        track_detector_write_settings(text, report->detector, report->run.settings);
        if (fclose(text) == 0)
            write_html_text(stream, settings);
    }
    free(settings);
    fputs("</pre></details></section>\n</body></html>\n", stream);
    return true;
}
