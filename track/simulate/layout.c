#include "layout.h"

#include "simulate.h"

#include <math.h>

enum { NEGATIVE_VOLUME = 7, BARREL_VOLUME = 8, POSITIVE_VOLUME = 9 };
enum { MODULES_IN_STAVE = 14, RINGS = 2, INNER_RING_MODULES = 40, OUTER_RING_MODULES = 68 };
enum { DISC_MODULES = INNER_RING_MODULES + OUTER_RING_MODULES };

const double track_barrel_radii[TRACK_BARREL_LAYERS] = {32, 72, 116, 172};
const double track_disc_distances[TRACK_DISCS] = {600, 700, 820, 960, 1100, 1300, 1500};

static const int stave_counts[TRACK_BARREL_LAYERS] = {16, 32, 52, 78};
static const int ring_counts[RINGS] = {INNER_RING_MODULES, OUTER_RING_MODULES};
static const double ring_radii[RINGS] = {66, 140};

/* Staves are tilted and neighbours staggered, so that modules overlap without touching. */
static const double STAVE_TILT = 0.14, STAVE_STEP = 69, STAGGER = 0.25, RING_OFFSET = 2;

static const track_module sensor = {
    .half_thickness = 0.15, .half_u = 8.4, .half_v = 36, .pitch_u = 0.05, .pitch_v = 0.05625};

static weft_status add_module(track_detector *detector, uint32_t volume, int layer, int number,
                              const double centre[3], const double u_axis[3], const double v_axis[3]) {
    track_module module = sensor;
    module.volume_id = volume;
    module.layer_id = 2 * (uint32_t)layer + 2;
    module.module_id = (uint32_t)number + 1;
    /* As precise as the file that describes them. */
    for (int i = 0; i < 3; i++) {
        module.centre[i] = (float)centre[i];
        module.u_axis[i] = (float)u_axis[i];
        module.v_axis[i] = (float)v_axis[i];
    }
    return track_detector_add(detector, &module);
}

static weft_status add_barrel_layer(track_detector *detector, int layer) {
    for (int number = 0; number < MODULES_IN_STAVE * stave_counts[layer]; number++) {
        int row = number / stave_counts[layer];
        double phi = 2 * M_PI * (number % stave_counts[layer]) / stave_counts[layer];
        double radius = track_barrel_radii[layer] + (row % 2 ? STAGGER : -STAGGER);
        double centre[] = {radius * cos(phi), radius * sin(phi),
                           (row - 0.5 * (MODULES_IN_STAVE - 1)) * STAVE_STEP};
        double u_axis[] = {-sin(phi + STAVE_TILT), cos(phi + STAVE_TILT), 0};
        WEFT_TRY(
            add_module(detector, BARREL_VOLUME, layer, number, centre, u_axis, (const double[]){0, 0, 1}));
    }
    return WEFT_OK;
}

/* Layers are numbered along z, so on the negative side from the outermost disc. */
static weft_status add_disc(track_detector *detector, int side, int layer) {
    double distance = track_disc_distances[side < 0 ? TRACK_DISCS - 1 - layer : layer];
    for (int number = 0; number < DISC_MODULES; number++) {
        int ring = number >= INNER_RING_MODULES;
        double phi = 2 * M_PI * (number - ring * INNER_RING_MODULES) / ring_counts[ring];
        double z =
            side * (distance + (ring ? RING_OFFSET : -RING_OFFSET) + (number % 2 ? STAGGER : -STAGGER));
        double centre[] = {ring_radii[ring] * cos(phi), ring_radii[ring] * sin(phi), z};
        WEFT_TRY(add_module(detector, side < 0 ? NEGATIVE_VOLUME : POSITIVE_VOLUME, layer, number, centre,
                            (const double[]){-sin(phi), cos(phi), 0},
                            (const double[]){cos(phi), sin(phi), 0}));
    }
    return WEFT_OK;
}

weft_status track_simulate_detector(track_detector *detector, const track_settings *settings) {
    for (int layer = 0; layer < TRACK_DISCS; layer++)
        WEFT_TRY(add_disc(detector, -1, layer));
    for (int layer = 0; layer < TRACK_BARREL_LAYERS; layer++)
        WEFT_TRY(add_barrel_layer(detector, layer));
    for (int layer = 0; layer < TRACK_DISCS; layer++)
        WEFT_TRY(add_disc(detector, 1, layer));
    return track_detector_apply(detector, settings);
}

static int first_of_barrel_layer(int layer) {
    int first = TRACK_DISCS * DISC_MODULES;
    for (int inner = 0; inner < layer; inner++)
        first += MODULES_IN_STAVE * stave_counts[inner];
    return first;
}

/* Of `count` modules round the beam from index `first`, lists the nearest and its two neighbours. */
static size_t list_three_around(const double point[3], int first, int count, uint32_t *modules) {
    long nearest = lround(atan2(point[1], point[0]) / (2 * M_PI) * count) + count;
    for (int i = 0; i < 3; i++)
        modules[i] = (uint32_t)(first + (nearest + i - 1) % count);
    return 3;
}

size_t track_modules_near_barrel(int layer, const double point[3], uint32_t modules[TRACK_MAX_NEAR_MODULES]) {
    int below = (int)floor(point[2] / STAVE_STEP + 0.5 * (MODULES_IN_STAVE - 1));
    size_t count = 0;
    for (int row = below; row <= below + 1; row++)
        if (row >= 0 && row < MODULES_IN_STAVE)
            count += list_three_around(point, first_of_barrel_layer(layer) + row * stave_counts[layer],
                                       stave_counts[layer], modules + count);
    return count;
}

size_t track_modules_near_disc(int disc, const double point[3], uint32_t modules[TRACK_MAX_NEAR_MODULES]) {
    int first = point[2] < 0 ? (TRACK_DISCS - 1 - disc) * DISC_MODULES
                             : first_of_barrel_layer(TRACK_BARREL_LAYERS) + disc * DISC_MODULES;
    size_t count = list_three_around(point, first, INNER_RING_MODULES, modules);
    return count + list_three_around(point, first + INNER_RING_MODULES, OUTER_RING_MODULES, modules + count);
}
