/**
 * The stage that looks for input that fits badly, and for the causes of an empty result. It runs on the host,
 * and changes no result. It comes last, so that the tables have been checked before it reads them.
 */
#ifndef TRACK_INSPECTION_H
#define TRACK_INSPECTION_H

#include "track/engine/stage.h"

extern const track_stage track_inspection_stage;

/* The stage's functions, a file each. */
weft_status track_inspect_detector(const track_context *context);
weft_status track_inspect_event(const track_context *context);
weft_status track_inspect_result(const track_context *context, weft_track_result *result);

#endif
