#include "sections.h"

#include "stages.h"
#include "support/escape.h"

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

static bool write_stages(FILE *stream, const track_report *report) {
    const weft_track_event event = track_record_event(&report->sample->record);
    track_stage_times times;
    const char *names[TRACK_MAX_TIMED_STAGES];
    if (!track_time_stages(report->run.tracker, &event, &times))
        return false;
    for (size_t i = 0; i < times.count; i++)
        names[i] = times.names[i];
    fputs("<figure><h3>Kernels and copies on ", stream);
    write_html_text(stream, report->device_name);
    fputs("</h3>\n", stream);
    write_bars(stream, names, times.milliseconds, times.count);
    fprintf(stream,
            "<figcaption>The event above, alone on the device: the mean of %d more "
            "passes.</figcaption></figure>\n",
            TRACK_STAGE_REPEATS);
    return true;
}

bool track_report_times(FILE *stream, const track_report *report) {
    fputs("<section><h2>Time by stage</h2>\n<div class=\"figures\">\n", stream);
    write_steps(stream, report->summary);
    bool succeeded = !report->sample->prefix || write_stages(stream, report);
    fputs("</div></section>\n", stream);
    return succeeded;
}
