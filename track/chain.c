/* The stages, in the order in which they run. */
#include "clusters/clusters.h"
#include "detector/apparatus_stage.h"
#include "engine/stage.h"
#include "finding/finding.h"
#include "fitting/fitting.h"
#include "inspection/inspection.h"
#include "seeds/seeds.h"
#include "vertices/vertices.h"

static const track_stage *const to_seeds[] = {&track_detector_inspection_stage,
                                              &track_input_stage,
                                              &track_clusters_stage,
                                              &track_seeds_stage,
                                              &track_event_inspection_stage,
                                              NULL};

static const track_stage *const to_tracks[] = {&track_detector_inspection_stage,
                                               &track_input_stage,
                                               &track_clusters_stage,
                                               &track_apparatus_stage,
                                               &track_finding_stage,
                                               &track_fitting_stage,
                                               &track_vertices_stage,
                                               &track_assignment_stage,
                                               &track_event_inspection_stage,
                                               NULL};

const track_stage *const *track_chain_for(const track_settings *settings) {
    return settings->to == TRACK_TO_TRACKS ? to_tracks : to_seeds;
}
