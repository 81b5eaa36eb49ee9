#include "run_files.h"

#include "../failure.h"
#include "../report/summary_json.h"
#include "output.h"
#include "submission.h"

track_run_facts track_run_facts_of(const track_session *session) {
    return (track_run_facts){session->events.count, &session->options->settings,
                             session->devices.list[0].tracker, session->detector_note};
}

bool track_run_files_check(const track_session *session) {
    const track_options *options = session->options;
    return track_check_writable(options->report) && track_check_writable(options->json) &&
           track_check_writable(options->submission) &&
           (!options->submission || track_submission_check_names(&session->events));
}

static bool needs_spare_folder(const track_options *options) {
    return options->submission && !options->out;
}

bool track_run_files_begin(const track_session *session) {
    char folder[PATH_MAX];
    return !needs_spare_folder(session->options) ||
           (track_submission_spare_folder(folder, session->options->submission) && track_make_folder(folder));
}

void track_run_files_end(const track_session *session) {
    char folder[PATH_MAX];
    if (needs_spare_folder(session->options) &&
        track_submission_spare_folder(folder, session->options->submission))
        (void)remove_folder(folder);
}

/* An empty file must not replace an earlier run's. */
static bool is_worth_writing(const char *path, const track_summary *summary) {
    if (path && !summary->done)
        fprintf(stderr, "weft-track: %s was not written, because no event was reconstructed%s\n", path,
                summary->skipped ? "; leave out --resume for a report" : "");
    return path && summary->done;
}

static bool write_page(const char *path, const track_report *report) {
    atomic_file file;
    const bool succeeded = track_file_open(&file, path) && track_report_write(file.stream, report) &&
                           track_file_commit(&file, path);
    atomic_file_discard(&file);
    return succeeded;
}

static bool write_json(const char *path, const track_report *report) {
    atomic_file file;
    if (!track_file_open(&file, path))
        return false;
    track_summary_write_json(file.stream, report->summary, &report->run);
    return track_file_commit(&file, path);
}

static bool write_submission(const track_session *session, const track_summary *summary) {
    const track_options *options = session->options;
    if (summary->done + summary->skipped < session->events.count || session->bad_input_count) {
        fprintf(stderr, "weft-track: %s was not written, because it would lack some of the events\n",
                options->submission);
        return true;
    }
    char spare[PATH_MAX];
    return (options->out || track_submission_spare_folder(spare, options->submission)) &&
           track_submission_write(options->submission, options->out ? options->out : spare, &session->events);
}

bool track_run_files_write(const track_session *session, const track_summary *summary,
                           const track_sample *sample) {
    const track_options *options = session->options;
    const track_report report = {summary, sample, track_run_facts_of(session), &session->detector,
                                 session->devices.list[0].info.name};
    return (!options->submission || write_submission(session, summary)) &&
           (!is_worth_writing(options->json, summary) || write_json(options->json, &report)) &&
           (!is_worth_writing(options->report, summary) || write_page(options->report, &report));
}
