#include "inspection.h"

const track_stage track_detector_inspection_stage = {.name = "detector inspection",
                                                     .open = track_inspect_detector};

const track_stage track_event_inspection_stage = {
    .name = "event inspection", .reserve = track_inspect_event, .present = track_inspect_result};
