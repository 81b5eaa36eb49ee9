/** The stage that finds and fits the vertices. */
#ifndef TRACK_VERTICES_H
#define TRACK_VERTICES_H

#include "track/engine/stage.h"

/** Fills `vertices` and the `vertex_id` of `tracks`, and brings both tables to the host. */
extern const track_stage track_vertices_stage;

#endif
