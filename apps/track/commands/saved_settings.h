/** The record, in the output folder, of the settings and the detector that its results are from. */
#ifndef TRACK_SAVED_SETTINGS_H
#define TRACK_SAVED_SETTINGS_H

#include "session.h"

/**
 * Makes the folder of --out, if any. Refuses other settings than those saved there, for --resume or if the
 * folder has results that this command will not replace.
 */
bool track_saved_settings_check(const track_session *session);
/** Checks again, and saves the settings. Call it once nothing stands in the way of the work. */
bool track_saved_settings_write(const track_session *session);
/** An event that fails, or is not started, keeps the results of earlier settings. */
void track_saved_settings_warn_of_old_results(const track_session *session);

#endif
