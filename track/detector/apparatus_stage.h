/** The stage that surveys the detector, and puts the apparatus and the table of sensors on the device. */
#ifndef TRACK_DETECTOR_APPARATUS_STAGE_H
#define TRACK_DETECTOR_APPARATUS_STAGE_H

#include "apparatus.h"
#include "track/engine/stage.h"

extern const track_stage track_apparatus_stage;

/** For the kernels of later stages, from their `open` on. */
const track_apparatus *track_apparatus_on_device(const track_context *context);

#endif
