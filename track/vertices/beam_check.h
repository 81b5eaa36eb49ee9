/** Notices settings that do not suit the tracks, and so would lose vertices in silence. */
#ifndef TRACK_VERTICES_BEAM_CHECK_H
#define TRACK_VERTICES_BEAM_CHECK_H

#include "track/base/warning.h"
#include "track/fitting/tables.h"
#include "tuning.h"

/** Warns if the tracks, which are in host memory, come from beside the assumed beam, or are too imprecise. */
void track_check_beam(track_warner warner, tracks_const_view tracks, vertex_cuts cuts);

#endif
