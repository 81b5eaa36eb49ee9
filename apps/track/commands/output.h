/** The output folder and the record in it of how its files were made. */
#ifndef TRACK_OUTPUT_H
#define TRACK_OUTPUT_H

#include "common/file.h"
#include "session.h"

bool track_make_folder(const char *path);

/** As atomic_file's own functions, with a message. */
bool track_file_open(atomic_file *file, const char *path);
bool track_file_commit(atomic_file *file, const char *path);

/** Makes sure before the work starts that a file, if `path` is not NULL, can be written after it. */
bool track_check_writable(const char *path);

/**
 * Makes the folder of --out, if any. Refuses other settings than those saved there, for --resume or if the
 * folder has results that this command will not replace.
 */
bool track_output_check(const track_session *session);
/** Checks again, and saves the settings. Call it once nothing stands in the way of the work. */
bool track_output_save_settings(const track_session *session);
/** An event that fails, or is not started, keeps the results of earlier settings. */
void track_output_warn_of_old_results(const track_session *session);

/** Sums up the sizes and times of an event's hits and cells files. Take it before reading them. */
uint64_t track_input_stamp(const char *input_prefix);

/** Notes the stamp on the event's seeds file, where the file system has extended attributes. */
void track_output_stamp(const char *folder, const char *input_prefix, uint64_t stamp);

/** Whether the event's files are there, no older than its inputs and the saved settings, and have no other
 * stamp. */
bool track_output_is_finished(const char *folder, const char *input_prefix, uint64_t stamp);

#endif
