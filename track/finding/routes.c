/*
 * Rules out the layers that a track cannot meet next, whatever its curvature. The only facts used are that
 * its radius grows outwards, and that the radius changes by no more than the transverse path.
 */
#include "routes.h"

#include "../propagation/navigation.h"

/* A track may be this far from its stretch of a layer, in mm, as it is when it grazes an edge. */
static const float OFF_LAYER = 5;
/* Stands for the end of the last bin of slopes. */
static const float STEEPEST_SLOPE = 100;

/* The tracks of one route, mirrored in z if need be so that their slopes are positive. */
typedef struct bundle {
    float least_radius, most_radius, least_z, most_z;
    float least_slope, most_slope;
    bool is_outwards, is_forward;
} bundle;

static bundle bundle_of(const track_layer *layer, int end, int stretch, bool is_forward, int slope_bin) {
    const float width = (layer->high - layer->low) / ROUTE_STRETCHES;
    const float low = layer->low + (float)stretch * width - OFF_LAYER, high = low + width + 2 * OFF_LAYER;
    const float front = layer->position - layer->half_depth, back = layer->position + layer->half_depth;
    const float least_z = layer->is_disc ? front : low, most_z = layer->is_disc ? back : high;
    return (bundle){.least_radius = layer->is_disc ? low : front,
                    .most_radius = layer->is_disc ? high : back,
                    .least_z = is_forward ? least_z : -most_z,
                    .most_z = is_forward ? most_z : -least_z,
                    .least_slope = least_slope_in_bin(slope_bin),
                    .most_slope =
                        slope_bin + 1 < ROUTE_SLOPES ? least_slope_in_bin(slope_bin + 1) : STEEPEST_SLOPE,
                    .is_outwards = end == OUTER_END,
                    .is_forward = is_forward};
}

static bool may_meet_disc(const bundle *tracks, const track_layer *disc) {
    const float z = tracks->is_forward ? disc->position : -disc->position;
    const float most_gap = tracks->is_outwards ? z - tracks->least_z : tracks->most_z - z;
    if (z < 0 || most_gap <= 0)
        return false;
    const float path =
        most_gap < TRACK_MAX_STEP * tracks->least_slope ? most_gap / tracks->least_slope : TRACK_MAX_STEP;
    const float least_radius = tracks->least_radius - (tracks->is_outwards ? 0 : path);
    const float most_radius = tracks->most_radius + (tracks->is_outwards ? path : 0);
    return most_radius > disc->low - track_disc_margin(path) &&
           least_radius < disc->high + track_disc_margin(path);
}

static bool may_meet_cylinder(const bundle *tracks, const track_layer *cylinder) {
    const float radius = cylinder->position, margin = track_cylinder_margin(tracks->most_slope);
    const float low = tracks->is_forward ? cylinder->low : -cylinder->high;
    const float high = tracks->is_forward ? cylinder->high : -cylinder->low;
    if (tracks->is_outwards)
        return radius > tracks->least_radius &&
               tracks->least_z + tracks->least_slope * larger(radius - tracks->most_radius, 0) <
                   high + margin;
    return radius < tracks->most_radius &&
           tracks->most_z - tracks->least_slope * larger(tracks->least_radius - radius, 0) > low - margin;
}

static track_layer_set route_of(const track_layers *layers, const bundle *tracks) {
    track_layer_set route = 0;
    for (int32_t next = 0; next < layers->count; next++) {
        const track_layer *layer = &layers->layer[next];
        if (layer->is_disc ? may_meet_disc(tracks, layer) : may_meet_cylinder(tracks, layer))
            route |= track_layer_bit(next);
    }
    return route;
}

void track_plan_routes(track_layer_set *routes, const track_layers *layers) {
    for (int32_t layer = 0; layer < layers->count; layer++)
        for (int end = 0; end < ENDS; end++)
            for (int stretch = 0; stretch < ROUTE_STRETCHES; stretch++)
                for (int bin = 0; bin < 2 * ROUTE_SLOPES; bin++) {
                    const bool is_forward = bin >= ROUTE_SLOPES;
                    const int slope_bin = bin % ROUTE_SLOPES;
                    const bundle tracks =
                        bundle_of(&layers->layer[layer], end, stretch, is_forward, slope_bin);
                    routes[route_row(layer, end, stretch, is_forward, slope_bin)] =
                        route_of(layers, &tracks) & ~track_layer_bit(layer);
                }
}
