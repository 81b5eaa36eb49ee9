/** The settings of the vertex stage. */
#ifndef TRACK_VERTICES_SETTINGS_H
#define TRACK_VERTICES_SETTINGS_H

#include "track/base/setting.h"

typedef struct track_vertex_settings {
    double beam_width, vertex_max_z_error, vertex_min_significance;
} track_vertex_settings;

extern const track_setting track_vertex_setting_list[];

#endif
