/**
 * The stage that finds tracks among the points. It leaves the tables `measurements`, `found_tracks` and
 * `point_tracks` for the stages after it. In an attempt that it asks to have repeated, no tracks are found.
 */
#ifndef TRACK_FINDING_FINDING_H
#define TRACK_FINDING_FINDING_H

#include "track/engine/stage.h"

extern const track_stage track_finding_stage;

#endif
