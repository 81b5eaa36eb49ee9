/** The table of the layers that a track may meet next; see plan.h. */
#ifndef TRACK_FINDING_ROUTES_H
#define TRACK_FINDING_ROUTES_H

#include "plan.h"

/** Fills ROUTES_PER_LAYER sets for each layer. */
void track_plan_routes(track_layer_set *routes, const track_layers *layers);

#endif
