#include "selection.h"

#include <math.h>

const track_setting track_scoring_list[] = {
    TRACK_REAL(track_scoring, score_min_pt, NAN, 0, 1e6, "a counted particle has more pT than this, GeV"),
    TRACK_REAL(track_scoring, score_max_eta, NAN, 0, 100, "and a smaller |eta|,"),
    TRACK_REAL(track_scoring, score_max_vertex_radius, NAN, 0, 1e6,
               "starts nearer to the beam than this, mm,"),
    TRACK_REAL(track_scoring, score_max_vertex_z, NAN, 0, 1e6, "and nearer to beam_z than this, mm,"),
    TRACK_COUNT(track_scoring, score_min_layers, 3, 1, TRACK_MAX_SCORED_LAYERS,
                "and has hits in this many layers"),
    {0},
};

static double or_else(double value, double usual) {
    return isnan(value) ? usual : value;
}

track_scoring track_scoring_or(track_scoring asked, track_scoring usual) {
    asked.score_min_pt = or_else(asked.score_min_pt, usual.score_min_pt);
    asked.score_max_eta = or_else(asked.score_max_eta, usual.score_max_eta);
    asked.score_max_vertex_radius = or_else(asked.score_max_vertex_radius, usual.score_max_vertex_radius);
    asked.score_max_vertex_z = or_else(asked.score_max_vertex_z, usual.score_max_vertex_z);
    return asked;
}
