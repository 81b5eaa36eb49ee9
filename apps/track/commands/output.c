#include "output.h"

#include "../base/error.h"
#include "../base/random.h"
#include "results.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char SETTINGS_NAME[] = "settings.txt", STAMP_ATTRIBUTE[] = "user.weft.inputs";

bool track_make_folder(const char *path) {
    return make_folders(path) || TRACK_FAIL("%s: cannot make the folder: %s", path, strerror(errno));
}

static bool check_written(bool succeeded, const char *path) {
    return succeeded || TRACK_FAIL("%s: cannot write it: %s", path, strerror(errno));
}

bool track_file_open(atomic_file *file, const char *path) {
    return check_written(atomic_file_open(file, path), path);
}

bool track_file_commit(atomic_file *file, const char *path) {
    return check_written(atomic_file_commit(file), path);
}

bool track_check_writable(const char *path) {
    struct stat status;
    /* Opening a pipe, and closing it again, would end its reader's input. */
    if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
        return true;
    atomic_file file;
    bool succeeded = track_file_open(&file, path);
    atomic_file_discard(&file);
    return succeeded;
}

/* For free(), or NULL. */
static char *describe_settings(const track_session *session) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        fprintf(stream,
                "# Settings of weft-track, for --settings. The detector's checksum was %016" PRIx64 ".\n",
                track_detector_checksum(&session->geometry.detector));
        track_geometry_write_settings(stream, &session->geometry, &session->options->settings);
        if (fclose(stream) == 0)
            return text;
    }
    free(text);
    track_set_error("out of memory for the settings");
    return NULL;
}

static bool check_results_are_replaced(const track_session *session, const char *settings_path) {
    const track_options *options = session->options;
    const track_event_list none = {0};
    const track_result_files staying =
        track_results_beside(options->out, options->command == TRACK_RUN ? &session->events : &none);
    return staying.count == 0 ||
           TRACK_FAIL("%s: %zu files of results, such as %s, would stay under other settings or another "
                      "detector than theirs; use another --out, remove them, or add '--settings %s'",
                      options->out, staying.count, staying.example, settings_path);
}

static bool check_settings_may_change(const track_session *session, const char *path) {
    if (session->options->resume && access(path, F_OK) == 0)
        return TRACK_FAIL(
            "%s: cannot resume with other settings or another detector; add '--settings %s' to go on as "
            "before, or leave out --resume to start again",
            path, path);
    return check_results_are_replaced(session, path);
}

static bool file_holds(const char *path, const char *text) {
    char *saved = read_whole_file(path, NULL);
    bool is_same = saved && strcmp(saved, text) == 0;
    free(saved);
    return is_same;
}

/* An unchanged file keeps its time, which says since when these settings have held. */
static bool prepare(const track_session *session, bool saves) {
    const char *folder = session->options->out;
    char path[PATH_MAX];
    if (!folder)
        return true;
    if (!track_make_folder(folder) || !track_format_path(path, "%s/%s", folder, SETTINGS_NAME))
        return false;
    char *text = describe_settings(session);
    bool succeeded = text != NULL;
    if (text && !file_holds(path, text))
        succeeded = check_settings_may_change(session, path) &&
                    (!saves || check_written(write_whole_file(path, text, strlen(text)), path));
    free(text);
    return succeeded;
}

bool track_output_check(const track_session *session) {
    return prepare(session, false);
}

bool track_output_save_settings(const track_session *session) {
    return prepare(session, true);
}

void track_output_warn_of_old_results(const track_session *session) {
    const char *folder = session->options->out;
    char path[PATH_MAX];
    if (!folder || !track_format_path(path, "%s/%s", folder, SETTINGS_NAME))
        return;
    const track_result_files old = track_results_older_than(folder, path);
    if (old.count == 0)
        return;
    track_set_error("%s: %zu files of results, such as %s, are older than %s and may be from other settings; "
                    "--resume makes them again",
                    folder, old.count, old.example, SETTINGS_NAME);
    track_print_error();
}

uint64_t track_input_stamp(const char *input_prefix) {
    uint64_t stamp = 0;
    for (track_file_kind kind = TRACK_HITS; kind <= TRACK_CELLS; kind++) {
        char path[PATH_MAX];
        struct stat status;
        if (track_find_event_file(input_prefix, kind, path) && stat(path, &status) == 0) {
            stamp = track_mix_bits(stamp + (uint64_t)status.st_size);
            stamp = track_mix_bits(stamp + (uint64_t)status.st_mtim.tv_sec);
            stamp = track_mix_bits(stamp + (uint64_t)status.st_mtim.tv_nsec);
        }
    }
    return stamp;
}

static bool format_output_path(char path[PATH_MAX], const char *folder, const char *prefix,
                               const char *kind) {
    return track_format_path(path, "%s/%s-%s.csv", folder, track_event_name(prefix), kind);
}

void track_output_stamp(const char *folder, const char *input_prefix, uint64_t stamp) {
    char path[PATH_MAX];
    if (format_output_path(path, folder, input_prefix, "seeds"))
        (void)setxattr(path, STAMP_ATTRIBUTE, &stamp, sizeof stamp, 0);
}

static bool has_contents(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size > 0;
}

static bool has_other_stamp(const char *path, uint64_t stamp) {
    uint64_t noted = 0;
    return getxattr(path, STAMP_ATTRIBUTE, &noted, sizeof noted) == (ssize_t)sizeof noted && noted != stamp;
}

bool track_output_is_finished(const char *folder, const char *input_prefix, uint64_t stamp) {
    struct stat points, seeds;
    char path[PATH_MAX];
    if (!format_output_path(path, folder, input_prefix, "spacepoints") || !has_contents(path, &points))
        return false;
    if (!format_output_path(path, folder, input_prefix, "seeds") || !has_contents(path, &seeds) ||
        has_other_stamp(path, stamp))
        return false;
    if (!track_format_path(path, "%s/%s", folder, SETTINGS_NAME) || track_is_newer(path, seeds.st_mtim))
        return false;
    for (track_file_kind kind = TRACK_HITS; kind <= TRACK_CELLS; kind++)
        if (!track_find_event_file(input_prefix, kind, path) || track_is_newer(path, seeds.st_mtim))
            return false;
    return true;
}
