#include "sections.h"

#include "common/escape.h"

static void write_bars(FILE *stream, const char *const *names, const double *milliseconds, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += milliseconds[i];
    fputs("<table class=\"bars\">\n", stream);
    for (size_t i = 0; i < count; i++) {
        fputs("<tr><th>", stream);
        write_html_text(stream, names[i]);
        fprintf(stream, "</th><td>%.3f ms</td><td><div style=\"width:%.1f%%\"></div></td></tr>\n",
                milliseconds[i], total > 0 ? 100 * milliseconds[i] / total : 0);
    }
    fputs("</table>\n", stream);
}

static void write_steps(FILE *stream, const track_summary *summary) {
    double milliseconds[TRACK_STEPS];
    for (int step = 0; step < TRACK_STEPS; step++)
        milliseconds[step] = 1e3 * summary->step_seconds[step] / (double)summary->done;
    fputs("<figure><h3>From files to files</h3>\n", stream);
    write_bars(stream, track_step_names, milliseconds, TRACK_STEPS);
    fputs("<figcaption>The mean for an event, on the thread that had it. Reconstructing includes waiting for "
          "a stream "
          "and setting one up.</figcaption></figure>\n",
          stream);
}

bool track_report_times(FILE *stream, const track_session *session, const track_summary *summary,
                        const track_sample *sample) {
    (void)session, (void)sample;
    fputs("<section><h2>Time by stage</h2>\n<div class=\"figures\">\n", stream);
    write_steps(stream, summary);
    fputs("</div></section>\n", stream);
    return true;
}
