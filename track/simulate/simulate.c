#include "simulate.h"

#include "flight.h"
#include "track/detector/survey.h"

enum { MOST_LAYERS_CROSSED = 12, MOST_LAYERS_CROSSED_WITH_STRIPS = 20 };
enum { PLAIN_COLLISION_SHIFT = 24 };

static const double BEAM_SIGMA_XY = 0.015, BEAM_SIGMA_Z = 55;

/* These were tuned until an event at a pile-up of 200 filled the pixels as one of TrackML's does. */
static const double SOFT_PARTICLES = 43, HARD_PARTICLES = 60, MOST_ETA = 4;
static const double SOFT_PT_SCALE = 0.17, HARD_PT_SCALE = 1.5, PT_TAIL_POWER = 3.5, LEAST_PT = 0.11;
static const double SECONDARY_CHANCE = 0.05, ABSORPTION_CHANCE = 0.045, SECONDARY_SPREAD = 0.3,
                    NOISE_SHARE = 0.06;

typedef struct simulator {
    track_record *record;
    const track_detector *detector;
    track_simulation simulation;
    track_random random;
    double bending; /* pT for each mm of radius, at the centre */
    track_layout layout;
    track_field field; /* of the solenoid, if there is one */
} simulator;

static weft_status fire(simulator *simulator, track_crossing crossing, uint32_t particle) {
    track_record *record = simulator->record;
    WEFT_TRY(track_sensor_fire(record, simulator->detector, crossing));
    if (track_table_rows(record->truth) == track_table_rows(record->hits))
        return WEFT_OK;
    if (particle != TRACK_NO_ROW && !track_simulation_is_plain(&simulator->simulation))
        weft_at(particles_view_of(record->particles), nhits, particle)++;
    return hit_truth_append(record->truth,
                            &(hit_truth_row){.particle = particle, .weight = NAN, .is_labelled = true});
}

static weft_status leave_hits(simulator *simulator, const track_helix *helix,
                              const track_simulated_layer *layer, uint32_t particle) {
    uint32_t modules[TRACK_MAX_NEAR_MODULES];
    const size_t count = track_modules_near(layer, helix->position, modules);
    for (size_t i = 0; i < count; i++) {
        track_crossing crossing;
        if (track_helix_cross(helix, simulator->detector, modules[i], &crossing))
            WEFT_TRY(fire(simulator, crossing, particle));
    }
    return WEFT_OK;
}

/* The particle's number in the event, which ends the ids of all but barcoded primaries. */
static uint64_t next_serial(const simulator *simulator) {
    return track_table_rows(simulator->record->particles) + 1;
}

/* Plain ids need all 64 bits, as real ones do. */
static uint64_t primary_id(const simulator *simulator, uint64_t collision, uint64_t number) {
    return track_simulation_is_plain(&simulator->simulation)
               ? (uint64_t)1 << 56 | collision << PLAIN_COLLISION_SHIFT | next_serial(simulator)
               : (collision + 1) << TRACK_COLLISION_SHIFT | number << TRACK_PARTICLE_SHIFT;
}

static uint64_t secondary_id(const simulator *simulator, uint64_t parent_id) {
    const uint64_t generation =
        (parent_id >> TRACK_GENERATION_SHIFT) + !track_simulation_is_plain(&simulator->simulation);
    return generation << TRACK_GENERATION_SHIFT | next_serial(simulator);
}

static weft_status add_particle(simulator *simulator, uint64_t id, const double vertex[3], double pt,
                                double phi, double cot_theta) {
    return particles_append(simulator->record->particles,
                            &(particles_row){id, vertex[0], vertex[1], vertex[2], pt * cos(phi),
                                             pt * sin(phi), pt * cot_theta, 0, 0});
}

static weft_status add_secondary(simulator *simulator, const track_flight *parent, uint32_t row) {
    track_random *random = &simulator->random;
    const uint64_t id =
        secondary_id(simulator, weft_at(particles_view_of(simulator->record->particles), particle_id, row));
    double pt = track_random_between(random, LEAST_PT / 2, LEAST_PT + parent->pt / 2);
    double phi = parent->helix.phi + SECONDARY_SPREAD * track_random_normal(random);
    double eta = asinh(parent->helix.cot_theta) + SECONDARY_SPREAD * track_random_normal(random);
    return add_particle(simulator, id, parent->helix.position, pt, phi, sinh(eta));
}

static track_flight launch(simulator *simulator, uint32_t index) {
    const particles_view particles = particles_view_of(simulator->record->particles);
    const double px = weft_at(particles, px, index), py = weft_at(particles, py, index);
    double pt = hypot(px, py), charge = track_random_bits(&simulator->random) & 1 ? 1 : -1;
    weft_at(particles, q, index) = (float)charge;
    track_helix helix = {
        {weft_at(particles, vx, index), weft_at(particles, vy, index), weft_at(particles, vz, index)},
        atan2(py, px),
        weft_at(particles, pz, index) / pt,
        -charge * simulator->bending / pt};
    return (track_flight){helix, pt, charge};
}

static weft_status follow(simulator *simulator, uint32_t particle) {
    const track_simulation *simulation = &simulator->simulation;
    track_random *random = &simulator->random;
    track_flight flight = launch(simulator, particle);
    for (int left = simulation->has_strips ? MOST_LAYERS_CROSSED_WITH_STRIPS : MOST_LAYERS_CROSSED; left;
         left--) {
        const track_simulated_layer *layer = track_fly_to_layer(
            &flight, &simulator->layout, simulation->has_solenoid ? &simulator->field : NULL);
        if (!layer)
            break;
        WEFT_TRY(leave_hits(simulator, &flight.helix, layer, particle));
        track_scatter_in(&flight, layer, random);
        if (simulation->has_energy_loss && !track_lose_energy_in(&flight, layer, random))
            break;
        if (track_random_unit(random) < SECONDARY_CHANCE)
            WEFT_TRY(add_secondary(simulator, &flight, particle));
        if (track_random_unit(random) < ABSORPTION_CHANCE)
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
        WEFT_TRY(add_particle(simulator, primary_id(simulator, collision, left), vertex, pt, phi,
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

void track_simulated_conditions(track_conditions *conditions, const track_simulation *simulation) {
    const track_design *design = &track_designs[simulation->layout];
    const track_system *pixels = &design->systems[0];
    conditions->solenoid =
        (track_solenoid){.field = simulation->field != 0 ? simulation->field : design->field};
    if (simulation->has_solenoid) {
        conditions->solenoid.half_length = design->solenoid_half_length;
        conditions->solenoid.radius = design->solenoid_radius;
    }
    conditions->energy_loss = simulation->has_energy_loss
                                  ? TRACK_LOSS_PER_RADIATION_LENGTH * pixels->radiation_lengths /
                                        pixels->barrel_sensor.half_thickness
                                  : 0;
}

static void set_field(simulator *simulator) {
    track_conditions conditions;
    track_simulated_conditions(&conditions, &simulator->simulation);
    simulator->bending = TRACK_GEV_PER_MM_AND_TESLA * conditions.solenoid.field;
    const double reach = simulator->layout.layers[simulator->layout.layer_count - 1].position;
    if (simulator->simulation.has_solenoid)
        track_field_tabulate(&simulator->field, &conditions.solenoid, 0, 0, reach);
}

static weft_status fill_record(simulator *simulator) {
    track_record *record = simulator->record;
    WEFT_TRY(track_record_begin_hits(record));
    WEFT_TRY(track_record_begin_cells(record));
    WEFT_TRY(track_record_begin_truth(record));
    WEFT_TRY(collide(simulator, 0, HARD_PARTICLES, HARD_PT_SCALE));
    for (uint32_t left = track_random_poisson(&simulator->random, simulator->simulation.pileup); left; left--)
        WEFT_TRY(collide(simulator, left, SOFT_PARTICLES, SOFT_PT_SCALE));
    /* Secondaries join the end of the list as it is worked through. */
    for (uint32_t particle = 0; particle < track_table_rows(record->particles); particle++)
        WEFT_TRY(follow(simulator, particle));
    return add_noise(simulator);
}

weft_status track_simulate_event(track_record *record, const track_detector *detector,
                                 track_simulation simulation, uint64_t number) {
    simulator simulator = {.record = record,
                           .detector = detector,
                           .simulation = simulation,
                           .random = {track_mix_bits(track_mix_bits(simulation.seed + 1) + number)}};
    track_lay_out(&simulator.layout, &simulation);
    set_field(&simulator);
    return fill_record(&simulator);
}
