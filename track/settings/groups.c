#include "groups.h"

const track_setting_group track_setting_groups[] = {
    {"Cuts for seeds", track_cut_list, offsetof(track_settings, cuts), TRACK_FOR_SEEDS},
    {"The experiment, for tracks", track_condition_list, offsetof(track_settings, conditions),
     TRACK_FOR_TRACKS},
    {"Finding tracks", track_finding_list, offsetof(track_settings, finding), TRACK_FOR_TRACKS},
    {"Vertices", track_vertex_setting_list, offsetof(track_settings, vertices), TRACK_FOR_TRACKS},
    {"Cuts for scoring", track_scoring_list, offsetof(track_settings, scoring), TRACK_FOR_SCORING},
    {0},
};
