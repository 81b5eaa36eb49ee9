/* Sends straight rays from the beam through the detector, and notes the layers that they cross. */
#include "pairings.h"

#include "track/base/tables.h"

#include <math.h>

/* Rays reach |eta| = 4.6, and are this far apart in eta. */
static const double MAX_SLOPE = 50, ETA_STEP = 0.01;

typedef struct crossed_layers {
    int count;
    int32_t layer[TRACK_MAX_LAYERS];
    double radius[TRACK_MAX_LAYERS];
} crossed_layers;

/* The layers on the ray z = z0 + slope r, from the inside out. */
static crossed_layers trace_ray(const track_layers *layers, double z0, double slope) {
    crossed_layers crossed = {0};
    for (int32_t index = 0; index < layers->count; index++) {
        const track_layer *layer = &layers->layer[index];
        const double radius = layer->is_disc ? (layer->position - z0) / slope : layer->position;
        const double along = layer->is_disc ? radius : z0 + slope * radius;
        if (!(along > layer->low && along < layer->high))
            continue;
        int place = crossed.count++;
        for (; place > 0 && crossed.radius[place - 1] > radius; place--) {
            crossed.layer[place] = crossed.layer[place - 1];
            crossed.radius[place] = crossed.radius[place - 1];
        }
        crossed.layer[place] = index;
        crossed.radius[place] = radius;
    }
    return crossed;
}

/* How much the slope changes over ETA_STEP. */
static double slope_step(double slope) {
    return ETA_STEP * sqrt(1 + slope * slope);
}

int track_central_depth(const track_apparatus *apparatus) {
    int depth = 0;
    for (int step = -10; step <= 10; step++) {
        const int count = trace_ray(&apparatus->layers, apparatus->beam.z, 0.1175 * step).count;
        depth = count > depth ? count : depth;
    }
    return depth;
}

/* Widens the pairing of the ray's two layers to take in the ray, or adds one. The pass's rows begin at
 * `first`. */
static weft_status add_ray(weft_table *table, uint64_t first, const track_pass *pass,
                           const crossed_layers *crossed, double slope) {
    const int32_t inner = crossed->layer[pass->inner - 1], outer = crossed->layer[pass->outer - 1];
    const float low = (float)(slope - 2 * slope_step(slope)), high = (float)(slope + 2 * slope_step(slope));
    const pairings_view rows = pairings_view_of(table);
    for (uint64_t row = first; row < weft_rows(rows); row++) {
        layer_pairing *pairing = &weft_at(rows, pairing, row);
        if (pairing->inner == inner && pairing->outer == outer) {
            pairing->min_slope = fminf(pairing->min_slope, low);
            pairing->max_slope = fmaxf(pairing->max_slope, high);
            pairing->thirds |= track_layer_bit(crossed->layer[pass->third - 1]);
            return WEFT_OK;
        }
    }
    return pairings_append(
        table, &(pairings_row){{inner, outer, low, high, track_layer_bit(crossed->layer[pass->third - 1])}});
}

weft_status track_add_pairings(weft_table *table, const track_apparatus *apparatus, const track_pass *pass) {
    const uint64_t first = track_table_rows(table);
    /* Few tracks start near the ends of the pass's range in z0, and those would only widen every search. */
    for (int start = -2; start <= 2; start++) {
        for (double slope = -MAX_SLOPE; slope < MAX_SLOPE;) {
            const crossed_layers crossed =
                trace_ray(&apparatus->layers, apparatus->beam.z + 0.3 * start * pass->max_z0, slope);
            if (crossed.count >= pass->outer && crossed.count >= pass->third)
                WEFT_TRY(add_ray(table, first, pass, &crossed, slope));
            slope += slope_step(slope);
        }
    }
    return WEFT_OK;
}
