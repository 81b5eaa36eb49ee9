/**
 * The stages that look for input that fits badly, and for the causes of an empty result. They run on the
 * host, and change no result.
 */
#ifndef TRACK_INSPECTION_H
#define TRACK_INSPECTION_H

#include "track/engine/stage.h"

/** Comes first, so that its warnings can explain a later stage's refusal. */
extern const track_stage track_detector_inspection_stage;
/** Comes last, so that the tables have been checked before it reads them. */
extern const track_stage track_event_inspection_stage;

/* Their functions, a file each. */
weft_status track_inspect_detector(const track_context *context);
weft_status track_inspect_event(const track_context *context);
weft_status track_inspect_result(const track_context *context, weft_track_result *result);

#endif
