/** Which particles count in the scoring. */
#ifndef TRACK_SCORE_SELECTION_H
#define TRACK_SCORE_SELECTION_H

#include "track/base/setting.h"

/** A NaN asks for the usual value, which is not the same for seeds and for tracks. */
typedef struct track_scoring {
    double score_min_pt, score_max_eta, score_max_vertex_radius, score_max_vertex_z;
    int score_min_layers;
} track_scoring;

enum { TRACK_MAX_SCORED_LAYERS = 16 };

extern const track_setting track_scoring_list[];

/** Replaces each NaN by the usual value. */
track_scoring track_scoring_or(track_scoring asked, track_scoring usual);

#endif
