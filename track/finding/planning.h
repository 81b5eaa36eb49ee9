/** Turns the settings and the detector into the rounds that the finding runs for every event. */
#ifndef TRACK_FINDING_PLANNING_H
#define TRACK_FINDING_PLANNING_H

#include "plan.h"
#include "track/detector/apparatus.h"
#include "track/engine/stage.h"

typedef struct planned_round {
    int32_t first_pairing, pairing_count;
    bool has_retry; /* whether a second wave grows seeds that lost their auction */
} planned_round;

typedef struct finding_plan {
    const track_apparatus *apparatus; /* on the device */
    int layer_count, round_count;
    planned_round round[TRACK_MAX_PASSES];
    follow_cuts growing, extending;
    float max_kink;
} finding_plan;

/** Fills the zeroed finding_plan in `context->shared`, and adds the tables of plan.h to the constants. */
weft_status track_plan_finding(const track_context *context);

#endif
