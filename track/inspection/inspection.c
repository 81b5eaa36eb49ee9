#include "inspection.h"

const track_stage track_inspection_stage = {.name = "inspection",
                                            .open = track_inspect_detector,
                                            .reserve = track_inspect_event,
                                            .present = track_inspect_result};
