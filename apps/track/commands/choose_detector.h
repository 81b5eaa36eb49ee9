/** Decides which detector the events of a call belong to, and reads it or works it out from their hits. */
#ifndef TRACK_CHOOSE_DETECTOR_H
#define TRACK_CHOOSE_DETECTOR_H

#include "session.h"

/** Fills the session's `detector` and `detector_note`, and applies the settings. There may be no events, if
 * the options name a detector. */
bool track_choose_detector(track_session *session);

#endif
