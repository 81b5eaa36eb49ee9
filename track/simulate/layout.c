#include "layout.h"

#include <math.h>

/* Staves are tilted and neighbours staggered, so that modules overlap without touching. */
static const double STAGGER = 0.25, RING_OFFSET = 2;
/* A barrel's material reaches this far past its modules, and particles are followed this far past the last.
 */
static const double BARREL_OVERHANG = 5.5, OUTER_MARGIN = 24;

static int ring_count(const track_system *system) {
    int count = 0;
    while (count < TRACK_MAX_RINGS && system->rings[count].module_count)
        count++;
    return count;
}

static void add_layer(track_layout *layout, track_simulated_layer layer, int module_count,
                      double outer_radius) {
    layer.first_module = layout->module_count;
    layout->layers[layout->layer_count++] = layer;
    layout->module_count += module_count;
    layout->outer_radius = fmax(layout->outer_radius, outer_radius + OUTER_MARGIN);
}

/* Layers are numbered along z, so on the negative side from the outermost disc. */
static void add_discs(track_layout *layout, const track_system *system, int side, bool fills_cylinder) {
    const int rings = ring_count(system);
    const double low = system->rings[0].radius - system->disc_sensor.half_v;
    const double high = system->rings[rings - 1].radius + system->disc_sensor.half_v;
    int module_count = 0;
    for (int ring = 0; ring < rings; ring++)
        module_count += system->rings[ring].module_count;
    for (int place = 0; place < TRACK_MAX_PLACES; place++) {
        const double distance = system->discs[side < 0 ? TRACK_MAX_PLACES - 1 - place : place];
        const track_simulated_layer disc = {
            system, NULL, side * distance, fills_cylinder ? -1 : low, fills_cylinder ? INFINITY : high, 0};
        if (distance > 0)
            add_layer(layout, disc, module_count, high);
    }
}

static void add_barrel(track_layout *layout, const track_system *system) {
    const double half_length = 0.5 * (system->modules_in_stave - 1) * system->stave_step +
                               system->barrel_sensor.half_v + BARREL_OVERHANG;
    for (const track_ring *staves = system->barrel;
         staves < system->barrel + TRACK_MAX_PLACES && staves->module_count; staves++)
        add_layer(layout,
                  (track_simulated_layer){system, staves, staves->radius, -half_length, half_length, 0},
                  system->modules_in_stave * staves->module_count, staves->radius);
}

void track_lay_out(track_layout *layout, const track_simulation *simulation) {
    const track_system *systems = track_designs[simulation->layout].systems;
    /* In the plain simulation a disc's material reaches past its modules, from the beam to the outer radius.
     */
    const bool is_plain = track_simulation_is_plain(simulation);
    *layout = (track_layout){0};
    for (int i = 0; i < (simulation->has_strips ? TRACK_MAX_SYSTEMS : 1) && systems[i].backward_volume; i++) {
        add_discs(layout, &systems[i], -1, is_plain);
        add_barrel(layout, &systems[i]);
        add_discs(layout, &systems[i], 1, is_plain);
    }
}

/* As precise as the detector's file. Without the volatile, gcc 12's vectoriser may drop the rounding. */
static double round_to_float(double value) {
    const volatile float rounded = (float)value;
    return rounded;
}

/* `module` has its sizes and the ids of its layer, and gets the next module_id. */
static weft_status add_module(track_detector *detector, track_module *module, const double centre[3],
                              const double u_axis[3], const double v_axis[3]) {
    module->module_id++;
    for (int i = 0; i < 3; i++) {
        module->centre[i] = round_to_float(centre[i]);
        module->u_axis[i] = round_to_float(u_axis[i]);
        module->v_axis[i] = v_axis[i]; /* rounding it would change the last digits of every seed's events */
    }
    return track_detector_add(detector, module);
}

static weft_status add_staves(track_detector *detector, track_module module,
                              const track_simulated_layer *layer) {
    const track_system *system = layer->system;
    const int staves = layer->staves->module_count;
    for (int number = 0; number < system->modules_in_stave * staves; number++) {
        const int row = number / staves;
        const double phi = 2 * M_PI * (number % staves) / staves;
        const double radius = layer->position + (row % 2 ? STAGGER : -STAGGER);
        const double centre[] = {radius * cos(phi), radius * sin(phi),
                                 (row - 0.5 * (system->modules_in_stave - 1)) * system->stave_step};
        const double u_axis[] = {-sin(phi + system->stave_tilt), cos(phi + system->stave_tilt), 0};
        WEFT_TRY(add_module(detector, &module, centre, u_axis, (const double[]){0, 0, 1}));
    }
    return WEFT_OK;
}

static weft_status add_rings(track_detector *detector, track_module module,
                             const track_simulated_layer *layer) {
    for (int index = 0; index < ring_count(layer->system); index++) {
        const track_ring ring = layer->system->rings[index];
        module.half_u = ring.half_u;
        for (int number = 0; number < ring.module_count; number++) {
            const double phi = 2 * M_PI * number / ring.module_count;
            const double distance = fabs(layer->position) + (index % 2 ? RING_OFFSET : -RING_OFFSET) +
                                    (number % 2 ? STAGGER : -STAGGER);
            const double centre[] = {ring.radius * cos(phi), ring.radius * sin(phi),
                                     copysign(distance, layer->position)};
            WEFT_TRY(add_module(detector, &module, centre, (const double[]){-sin(phi), cos(phi), 0},
                                (const double[]){cos(phi), sin(phi), 0}));
        }
    }
    return WEFT_OK;
}

weft_status track_simulate_layout(track_detector *detector, const track_simulation *simulation,
                                  const track_settings *settings) {
    track_layout layout;
    track_lay_out(&layout, simulation);
    uint32_t volume_id = 0, layer_id = 0;
    for (const track_simulated_layer *layer = layout.layers; layer < layout.layers + layout.layer_count;
         layer++) {
        track_module module = layer->staves ? layer->system->barrel_sensor : layer->system->disc_sensor;
        module.volume_id = layer->system->backward_volume + (layer->staves ? 1 : layer->position > 0 ? 2 : 0);
        module.layer_id = layer_id = module.volume_id == volume_id ? layer_id + 2 : 2;
        volume_id = module.volume_id;
        WEFT_TRY((layer->staves ? add_staves : add_rings)(detector, module, layer));
    }
    /* The volumes that are the default for seeds need not be there. */
    track_settings for_all = *settings;
    for_all.to = TRACK_TO_TRACKS;
    return track_detector_apply(detector, &for_all);
}

/* Of `count` modules round the beam from index `first`, lists the nearest and its two neighbours. */
static size_t list_three_around(const double point[3], int first, int count, uint32_t *modules) {
    long nearest = lround(atan2(point[1], point[0]) / (2 * M_PI) * count) + count;
    for (int i = 0; i < 3; i++)
        modules[i] = (uint32_t)(first + (nearest + i - 1) % count);
    return 3;
}

size_t track_modules_near(const track_simulated_layer *layer, const double point[3],
                          uint32_t modules[TRACK_MAX_NEAR_MODULES]) {
    const track_system *system = layer->system;
    size_t count = 0;
    if (layer->staves) {
        const int staves = layer->staves->module_count;
        const int below = (int)floor(point[2] / system->stave_step + 0.5 * (system->modules_in_stave - 1));
        for (int row = below; row <= below + 1; row++)
            if (row >= 0 && row < system->modules_in_stave)
                count +=
                    list_three_around(point, layer->first_module + row * staves, staves, modules + count);
        return count;
    }
    for (int ring = 0, first = layer->first_module; ring < ring_count(system);
         first += system->rings[ring++].module_count)
        count += list_three_around(point, first, system->rings[ring].module_count, modules + count);
    return count;
}
