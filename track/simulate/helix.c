#include "helix.h"

#include <math.h>

enum { NEWTON_STEPS = 3 };
static const double LEAST_DISTANCE = 1e-6, MOST_DISTANCE_TO_MODULE = 20, MOST_SLOPE = 40;

track_helix track_helix_advance(track_helix helix, double distance) {
    double turn = helix.curvature * distance, chord = 2 * sin(turn / 2) / helix.curvature;
    helix.position[0] += chord * cos(helix.phi + turn / 2);
    helix.position[1] += chord * sin(helix.phi + turn / 2);
    helix.position[2] += distance * helix.cot_theta;
    helix.phi += turn;
    return helix;
}

double track_helix_distance_to_radius(const track_helix *helix, double radius) {
    double bend = 1 / helix->curvature;
    double x = helix->position[0] - bend * sin(helix->phi), y = helix->position[1] + bend * cos(helix->phi);
    /* Round the centre (x, y), r^2 = x^2 + y^2 + bend^2 + 2 bend |(x, y)| sin(phi - the centre's azimuth). */
    double sine = (radius * radius - x * x - y * y - bend * bend) / (2 * bend * hypot(x, y));
    if (!(fabs(sine) <= 1))
        return INFINITY;
    const double angles[] = {asin(sine), M_PI - asin(sine)}, period = 2 * M_PI * fabs(bend);
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        double distance = (atan2(y, x) + angles[i] - helix->phi) * bend;
        nearest = fmin(nearest, distance - period * floor((distance - LEAST_DISTANCE) / period));
    }
    return nearest;
}

static double dot_product(const double first[3], const double second[3]) {
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

bool track_helix_cross(const track_helix *helix, const track_detector *detector, uint32_t module,
                       track_crossing *crossing) {
    const track_module *plane = &detector->modules[module];
    const double *u = plane->u_axis, *v = plane->v_axis;
    const double normal[] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    double distance = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        track_helix there = track_helix_advance(*helix, distance);
        const double direction[] = {cos(there.phi), sin(there.phi), there.cot_theta};
        const double offset[] = {there.position[0] - plane->centre[0], there.position[1] - plane->centre[1],
                                 there.position[2] - plane->centre[2]};
        double approach = dot_product(direction, normal), rest = -dot_product(offset, normal) / approach;
        *crossing = (track_crossing){.module = module,
                                     .u = dot_product(offset, u) + rest * dot_product(direction, u),
                                     .v = dot_product(offset, v) + rest * dot_product(direction, v),
                                     .u_slope = dot_product(direction, u) / approach,
                                     .v_slope = dot_product(direction, v) / approach};
        distance += rest;
        if (!(fabs(distance) < MOST_DISTANCE_TO_MODULE) || fabs(crossing->u) > 2 * plane->half_u)
            return false;
    }
    return fabs(crossing->u) < plane->half_u && fabs(crossing->v) < plane->half_v &&
           hypot(crossing->u_slope, crossing->v_slope) < MOST_SLOPE;
}
