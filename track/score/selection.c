#include "selection.h"

#include <math.h>

const track_setting track_scoring_list[] = {
    TRACK_REAL(track_scoring, score_min_pt, NAN, 0, 1e6, "a counted particle has more pT than this, GeV"),
    TRACK_REAL(track_scoring, score_max_eta, NAN, 0, 100, "and a smaller |eta|,"),
    TRACK_REAL(track_scoring, score_max_vertex_radius, NAN, 0, 1e6,
               "starts nearer to the beam than this, mm,"),
    TRACK_REAL(track_scoring, score_max_vertex_z, NAN, 0, 1e6, "and at a smaller |z|, mm,"),
    TRACK_COUNT(track_scoring, score_min_layers, 3, 1, TRACK_MAX_SCORED_LAYERS,
                "and has hits in this many layers"),
    {0},
};
