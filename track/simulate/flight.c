#include "flight.h"

static const double PION_MASS = 0.13957, STOPPING_MOMENTUM = 0.04;
/* In a solenoid, in mm of path: the longest step, and the rest of the way to a layer that one helix covers.
 */
static const double LONGEST_STEP = 25, LAST_STEP = 10;
/* The helix only estimates the way to the layer, so it is followed for this share before looking again. */
static const double TRUSTED_SHARE = 0.7;

typedef struct layer_ahead {
    double distance;
    const track_simulated_layer *layer;
} layer_ahead;

/* A disc counts once it is more than 1 mm ahead, so that the one just crossed does not. */
static double distance_to_disc(const track_helix *helix, const track_simulated_layer *disc) {
    const double side = copysign(1, helix->cot_theta),
                 ahead = side * disc->position - side * helix->position[2];
    return side * disc->position > 0 && ahead > 1 ? ahead / fabs(helix->cot_theta) : INFINITY;
}

static layer_ahead find_next_layer(const track_helix *helix, const track_layout *layout) {
    layer_ahead next = {track_helix_distance_to_radius(helix, layout->outer_radius), NULL};
    for (const track_simulated_layer *layer = layout->layers; layer < layout->layers + layout->layer_count;
         layer++) {
        const double distance = layer->staves ? track_helix_distance_to_radius(helix, layer->position)
                                              : distance_to_disc(helix, layer);
        if (!(distance < next.distance))
            continue;
        const track_helix there = track_helix_advance(*helix, distance);
        const double along = layer->staves ? there.position[2] : hypot(there.position[0], there.position[1]);
        if (along > layer->low && along < layer->high)
            next = (layer_ahead){distance, layer};
    }
    return next;
}

static void set_pt(track_flight *flight, double pt) {
    flight->helix.curvature *= flight->pt / pt;
    flight->pt = pt;
}

/* Takes the curvature from the field here, and tilts the flight as the radial field does over `distance`. */
static void feel_field(track_flight *flight, const track_field *field, double distance) {
    track_helix *helix = &flight->helix;
    const track_bending bending = track_bending_in(
        track_field_slice_at(field, (float)helix->position[2]), (float)helix->position[0],
        (float)helix->position[1], (float)cos(helix->phi), (float)sin(helix->phi), (float)helix->cot_theta);
    const double momentum = flight->pt * hypot(1, helix->cot_theta);
    helix->curvature = bending.turn * flight->charge / flight->pt;
    helix->cot_theta = tan(atan(helix->cot_theta) + bending.lift * flight->charge / flight->pt * distance);
    set_pt(flight, momentum / hypot(1, helix->cot_theta));
}

/* The leapfrog method: a helix from the middle of each step to the middle of the next. */
static void fly_in_steps(track_flight *flight, const track_field *field, double distance) {
    const int steps = (int)ceil(distance * hypot(1, flight->helix.cot_theta) / LONGEST_STEP);
    const double step = distance / steps;
    for (int i = 0; i < steps; i++) {
        feel_field(flight, field, i ? step : step / 2);
        flight->helix = track_helix_advance(flight->helix, step);
    }
    feel_field(flight, field, step / 2);
}

const track_simulated_layer *track_fly_to_layer(track_flight *flight, const track_layout *layout,
                                                const track_field *solenoid) {
    enum { MOST_LOOKS = 40 };
    if (solenoid)
        feel_field(flight, solenoid, 0);
    layer_ahead next = find_next_layer(&flight->helix, layout);
    for (int looks = 0;
         solenoid && next.layer && next.distance * hypot(1, flight->helix.cot_theta) > LAST_STEP; looks++) {
        if (looks == MOST_LOOKS)
            return NULL;
        fly_in_steps(flight, solenoid, TRUSTED_SHARE * next.distance);
        next = find_next_layer(&flight->helix, layout);
    }
    if (next.layer)
        flight->helix = track_helix_advance(flight->helix, next.distance);
    if (next.layer && solenoid)
        feel_field(flight, solenoid, next.distance);
    return next.layer;
}

/* In radiation lengths, along the flight. */
static double thickness_of(const track_simulated_layer *layer, const track_helix *helix) {
    const double along_normal =
        layer->staves ? cos(helix->phi - atan2(helix->position[1], helix->position[0])) : helix->cot_theta;
    return layer->system->radiation_lengths / fmax(fabs(along_normal) / hypot(1, helix->cot_theta), 0.05);
}

/* Highland's formula. */
void track_scatter_in(track_flight *flight, const track_simulated_layer *layer, track_random *random) {
    track_helix *helix = &flight->helix;
    const double stretch = hypot(1, helix->cot_theta), momentum = flight->pt * stretch;
    const double thickness = thickness_of(layer, helix);
    const double angle = 0.0136 * hypot(momentum, PION_MASS) / (momentum * momentum) * sqrt(thickness) *
                         (1 + 0.038 * log(thickness));
    helix->phi += angle * stretch * track_random_normal(random);
    helix->cot_theta += angle * stretch * stretch * track_random_normal(random);
    set_pt(flight, momentum / hypot(1, helix->cot_theta));
}

/* The mean rises for a slow particle nearly as 1 / beta. A third of it comes in a long tail. */
bool track_lose_energy_in(track_flight *flight, const track_simulated_layer *layer, track_random *random) {
    const double stretch = hypot(1, flight->helix.cot_theta), momentum = flight->pt * stretch;
    const double energy = hypot(momentum, PION_MASS);
    const double mean =
        TRACK_LOSS_PER_RADIATION_LENGTH * thickness_of(layer, &flight->helix) * energy / momentum;
    const double left = energy - mean * (2 + track_random_exponential(random)) / 3;
    if (left < hypot(STOPPING_MOMENTUM, PION_MASS))
        return false;
    set_pt(flight, sqrt(left * left - PION_MASS * PION_MASS) / stretch);
    return true;
}
