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
static weft_status add_ray(weft_table *table, uint64_t first, const track_pass *pass, int32_t number,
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
    const layer_pairing pairing = {.pass = number,
                                   .inner = inner,
                                   .outer = outer,
                                   .min_slope = low,
                                   .max_slope = high,
                                   .thirds = track_layer_bit(crossed->layer[pass->third - 1])};
    return pairings_append(table, &(pairings_row){pairing});
}

/* Where lines of the pairing's slopes, from anywhere in the pass's range of z0, meet its outer layer. */
static void limit_outer_stretch(layer_pairing *pairing, const track_layer *outer, float beam_z,
                                float max_z0) {
    pairing->outer_low = outer->low;
    pairing->outer_high = outer->high;
    if (!outer->is_disc) {
        const float steepest = fmaxf(fabsf(pairing->min_slope), fabsf(pairing->max_slope));
        const float reach = max_z0 + steepest * outer->half_depth;
        pairing->outer_low = beam_z + pairing->min_slope * outer->position - reach;
        pairing->outer_high = beam_z + pairing->max_slope * outer->position + reach;
    } else if (pairing->min_slope * pairing->max_slope > 0) {
        const float distance = fabsf(outer->position - beam_z), reach = max_z0 + outer->half_depth;
        const float first = fabsf(pairing->min_slope), second = fabsf(pairing->max_slope);
        pairing->outer_low = (distance - reach) / fmaxf(first, second);
        pairing->outer_high = (distance + reach) / fminf(first, second);
    }
}

weft_status track_add_pairings(weft_table *table, const track_apparatus *apparatus, const track_pass *pass,
                               int32_t number) {
    const uint64_t first = track_table_rows(table);
    /* Few tracks start near the ends of the pass's range in z0, and those would only widen every search. */
    for (int start = -2; start <= 2; start++) {
        for (double slope = -MAX_SLOPE; slope < MAX_SLOPE;) {
            const crossed_layers crossed =
                trace_ray(&apparatus->layers, apparatus->beam.z + 0.3 * start * pass->max_z0, slope);
            if (crossed.count >= pass->outer && crossed.count >= pass->third)
                WEFT_TRY(add_ray(table, first, pass, number, &crossed, slope));
            slope += slope_step(slope);
        }
    }
    const pairings_view rows = pairings_view_of(table);
    for (uint64_t row = first; row < weft_rows(rows); row++) {
        layer_pairing *pairing = &weft_at(rows, pairing, row);
        limit_outer_stretch(pairing, &apparatus->layers.layer[pairing->outer], apparatus->beam.z,
                            (float)pass->max_z0);
    }
    return WEFT_OK;
}
