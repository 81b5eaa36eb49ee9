/** The stage that fits the found tracks. */
#ifndef TRACK_FITTING_H
#define TRACK_FITTING_H

#include "track/engine/stage.h"

/** Fills `tracks`, and gives the result its table of that name. The vertex stage brings it to the host. */
extern const track_stage track_fitting_stage;

#endif
