#include "simulate.h"

#include "helix.h"
#include "layout.h"
#include "track/base/array.h"
#include "track/base/random.h"

enum { MOST_LAYERS_CROSSED = 12, PARTICLE_BITS = 24 };

static const double PION_MASS = 0.13957;
static const double BEAM_SIGMA_XY = 0.015, BEAM_SIGMA_Z = 55;
static const double OUTER_RADIUS = 200, BARREL_HALF_LENGTH = 490, RADIATION_LENGTHS = 0.015;

/* These were tuned until an event at a pile-up of 200 filled the pixels as one of TrackML's does. */
static const double SOFT_PARTICLES = 43, HARD_PARTICLES = 60, MOST_ETA = 4;
static const double SOFT_PT_SCALE = 0.17, HARD_PT_SCALE = 1.5, PT_TAIL_POWER = 3.5, LEAST_PT = 0.11;
static const double SECONDARY_CHANCE = 0.05, ABSORPTION_CHANCE = 0.045, SECONDARY_SPREAD = 0.3,
                    NOISE_SHARE = 0.06;

typedef struct simulator {
    track_record *record;
    const track_detector *detector;
    track_random random;
    double bending; /* pT for each mm of radius */

} simulator;

typedef struct flight {
    track_helix helix;
    double pt;
    uint32_t particle;
} flight;

static weft_status fire(simulator *simulator, track_crossing crossing, uint32_t particle) {
    track_record *record = simulator->record;
    WEFT_TRY(track_sensor_fire(record, simulator->detector, crossing));
    if (track_table_rows(record->truth) == track_table_rows(record->hits))
        return WEFT_OK;
    return hit_truth_append(record->truth,
                            &(hit_truth_row){.particle = particle, .weight = NAN, .is_labelled = true});
}

/* Highland's formula, for a pion that meets the layer at `cosine` to its normal. */
static void scatter(simulator *simulator, flight *flight, double cosine) {
    track_helix *helix = &flight->helix;
    double stretch = hypot(1, helix->cot_theta), momentum = flight->pt * stretch;
    double thickness = RADIATION_LENGTHS / fmax(fabs(cosine) / stretch, 0.05);
    double angle = 0.0136 * hypot(momentum, PION_MASS) / (momentum * momentum) * sqrt(thickness) *
                   (1 + 0.038 * log(thickness));
    helix->phi += angle * stretch * track_random_normal(&simulator->random);
    helix->cot_theta += angle * stretch * stretch * track_random_normal(&simulator->random);
    double pt = momentum / hypot(1, helix->cot_theta);
    helix->curvature *= flight->pt / pt;
    flight->pt = pt;
}

typedef struct layer_ahead {
    double distance;
    int barrel_layer, disc; /* -1 if it is not of that kind */
} layer_ahead;

static layer_ahead find_next_layer(const track_helix *helix) {
    layer_ahead next = {track_helix_distance_to_radius(helix, OUTER_RADIUS), -1, -1};
    for (int layer = 0; layer < TRACK_BARREL_LAYERS; layer++) {
        double distance = track_helix_distance_to_radius(helix, track_barrel_radii[layer]);
        if (distance < next.distance &&
            fabs(helix->position[2] + distance * helix->cot_theta) < BARREL_HALF_LENGTH)
            next = (layer_ahead){distance, layer, -1};
    }
    for (int disc = 0; disc < TRACK_DISCS; disc++) {
        double ahead = track_disc_distances[disc] - copysign(1, helix->cot_theta) * helix->position[2];
        if (ahead > 1 && ahead / fabs(helix->cot_theta) < next.distance)
            next = (layer_ahead){ahead / fabs(helix->cot_theta), -1, disc};
    }
    return next;
}

static weft_status cross_layer(simulator *simulator, flight *flight, layer_ahead layer) {
    const track_helix *helix = &flight->helix;
    uint32_t modules[TRACK_MAX_NEAR_MODULES];
    size_t count = layer.disc >= 0 ? track_modules_near_disc(layer.disc, helix->position, modules)
                                   : track_modules_near_barrel(layer.barrel_layer, helix->position, modules);
    for (size_t i = 0; i < count; i++) {
        track_crossing crossing;
        if (track_helix_cross(helix, simulator->detector, modules[i], &crossing))
            WEFT_TRY(fire(simulator, crossing, flight->particle));
    }
    scatter(simulator, flight,
            layer.disc >= 0 ? helix->cot_theta
                            : cos(helix->phi - atan2(helix->position[1], helix->position[0])));
    return WEFT_OK;
}

static weft_status add_particle(simulator *simulator, uint64_t collision, const double vertex[3], double pt,
                                double phi, double cot_theta) {
    /* The ids need all 64 bits, as real ones do. */
    uint64_t id =
        (uint64_t)1 << 56 | collision << PARTICLE_BITS | (track_table_rows(simulator->record->particles) + 1);
    return particles_append(simulator->record->particles,
                            &(particles_row){id, vertex[0], vertex[1], vertex[2], pt * cos(phi),
                                             pt * sin(phi), pt * cot_theta, 0});
}

static weft_status add_secondary(simulator *simulator, const flight *parent) {
    track_random *random = &simulator->random;
    const particles_view particles = particles_view_of(simulator->record->particles);
    uint64_t collision = (uint32_t)(weft_at(particles, particle_id, parent->particle) >> PARTICLE_BITS);
    double pt = track_random_between(random, LEAST_PT / 2, LEAST_PT + parent->pt / 2);
    double phi = parent->helix.phi + SECONDARY_SPREAD * track_random_normal(random);
    double eta = asinh(parent->helix.cot_theta) + SECONDARY_SPREAD * track_random_normal(random);
    return add_particle(simulator, collision, parent->helix.position, pt, phi, sinh(eta));
}

static flight launch(simulator *simulator, uint32_t index) {
    const particles_view particles = particles_view_of(simulator->record->particles);
    const double px = weft_at(particles, px, index), py = weft_at(particles, py, index);
    double pt = hypot(px, py), charge = track_random_bits(&simulator->random) & 1 ? 1 : -1;
    weft_at(particles, q, index) = (float)charge;
    track_helix helix = {
        {weft_at(particles, vx, index), weft_at(particles, vy, index), weft_at(particles, vz, index)},
        atan2(py, px),
        weft_at(particles, pz, index) / pt,
        -charge * simulator->bending / pt};
    return (flight){helix, pt, index};
}

static weft_status follow(simulator *simulator, uint32_t particle) {
    flight flight = launch(simulator, particle);
    for (int crossed = 0; crossed < MOST_LAYERS_CROSSED; crossed++) {
        layer_ahead layer = find_next_layer(&flight.helix);
        if (layer.barrel_layer < 0 && layer.disc < 0)
            break;
        flight.helix = track_helix_advance(flight.helix, layer.distance);
        WEFT_TRY(cross_layer(simulator, &flight, layer));
        if (track_random_unit(&simulator->random) < SECONDARY_CHANCE)
            WEFT_TRY(add_secondary(simulator, &flight));
        if (track_random_unit(&simulator->random) < ABSORPTION_CHANCE)
            break;
    }
    return WEFT_OK;
}

/* pT follows a gamma distribution of shape 2 whose scale varies, which gives it a power-law tail. */
static double draw_pt(track_random *random, double scale) {
    double pt = 0;
    while (pt < LEAST_PT) {
        double first = track_random_exponential(random), second = track_random_exponential(random);
        pt = scale * (first + second) * exp(track_random_exponential(random) / PT_TAIL_POWER);
    }
    return pt;
}

static weft_status collide(simulator *simulator, uint64_t collision, double mean_particles, double pt_scale) {
    track_random *random = &simulator->random;
    double vertex[3];
    for (int i = 0; i < 3; i++)
        vertex[i] = (i < 2 ? BEAM_SIGMA_XY : BEAM_SIGMA_Z) * track_random_normal(random);
    for (uint32_t left = track_random_poisson(random, mean_particles); left; left--) {
        double pt = draw_pt(random, pt_scale), phi = track_random_between(random, -M_PI, M_PI);
        WEFT_TRY(add_particle(simulator, collision, vertex, pt, phi,
                              sinh(track_random_between(random, -MOST_ETA, MOST_ETA))));
    }
    return WEFT_OK;
}

static weft_status add_noise(simulator *simulator) {
    track_random *random = &simulator->random;
    for (uint32_t left =
             track_random_poisson(random, NOISE_SHARE * (double)track_table_rows(simulator->record->hits));
         left; left--) {
        track_crossing crossing = {
            .module = (uint32_t)(track_random_bits(random) % simulator->detector->module_count)};
        const track_module *module = &simulator->detector->modules[crossing.module];
        crossing.u = track_random_between(random, -module->half_u, module->half_u);
        crossing.v = track_random_between(random, -module->half_v, module->half_v);
        crossing.u_slope = track_random_between(random, -0.3, 0.3);
        crossing.v_slope = track_random_between(random, -0.3, 0.3);
        WEFT_TRY(fire(simulator, crossing, TRACK_NO_ROW));
    }
    return WEFT_OK;
}

weft_status track_simulate_event(track_record *record, const track_detector *detector,
                                 track_simulation simulation, uint64_t number) {
    simulator simulator = {.record = record,
                           .detector = detector,
                           .random = {track_mix_bits(track_mix_bits(simulation.seed + 1) + number)},
                           .bending = TRACK_GEV_PER_MM_AND_TESLA * simulation.field};
    WEFT_TRY(track_record_begin_hits(record));
    WEFT_TRY(track_record_begin_cells(record));
    WEFT_TRY(track_record_begin_truth(record));
    WEFT_TRY(collide(&simulator, 0, HARD_PARTICLES, HARD_PT_SCALE));
    for (uint32_t left = track_random_poisson(&simulator.random, simulation.pileup); left; left--)
        WEFT_TRY(collide(&simulator, left, SOFT_PARTICLES, SOFT_PT_SCALE));
    /* Secondaries join the end of the list as it is worked through. */
    for (uint32_t particle = 0; particle < track_table_rows(record->particles); particle++)
        WEFT_TRY(follow(&simulator, particle));
    return add_noise(&simulator);
}
