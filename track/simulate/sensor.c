#include "sensor.h"

#include <math.h>

static const double THRESHOLD = 1e-4; /* mm of path */

/* One coordinate of the line on which the charge arrives, in channels, as the depth goes from 0 to 1. */
typedef struct channel_walk {
    double start, span, next_border;
    int channel;
} channel_walk;

static void aim_at_border(channel_walk *walk) {
    walk->next_border =
        walk->span != 0 ? (walk->channel + (walk->span > 0) - walk->start) / walk->span : INFINITY;
}

static channel_walk start_walk(double from, double to, double half_width, double pitch) {
    channel_walk walk = {.start = (from + half_width) / pitch, .span = (to - from) / pitch};
    walk.channel = (int)floor(walk.start);
    aim_at_border(&walk);
    return walk;
}

static bool is_inside(const channel_walk *walk, double half_width, double pitch) {
    return walk->channel >= 0 && (uint32_t)walk->channel < track_channel_count(half_width, pitch);
}

/* The hit lies where its own cells put it, as in TrackML's files. */
static weft_status add_hit(track_record *record, const track_module *module, uint32_t index,
                           uint64_t first_cell) {
    const weft_track_cells_view cells = weft_track_cells_view_of(record->cells);
    double charge = 0, u = 0, v = 0;
    for (uint64_t i = first_cell; i < weft_rows(cells); i++) {
        const float value = weft_at(cells, value, i);
        charge += value;
        u += value * ((uint16_t)weft_at(cells, channel, i) + 0.5);
        v += value * ((uint16_t)(weft_at(cells, channel, i) >> 16) + 0.5);
    }
    u = u / charge * module->pitch_u - module->half_u + module->half_thickness * tan(module->drift_angle);
    v = v / charge * module->pitch_v - module->half_v;
    float position[3];
    for (int i = 0; i < 3; i++)
        position[i] = (float)(module->centre[i] + module->u_axis[i] * u + module->v_axis[i] * v) + 0.0F;
    return weft_track_hits_append(record->hits,
                                  &(weft_track_hits_row){track_table_rows(record->hits) + 1, index,
                                                         position[0], position[1], position[2]});
}

weft_status track_sensor_fire(track_record *record, const track_detector *detector, track_crossing crossing) {
    const track_module *module = &detector->modules[crossing.module];
    /* The lengths of TrackML's clusters show that a layer only module_t deep gives charge. */
    double half = module->half_thickness / 2, drift = 2 * module->half_thickness * tan(module->drift_angle);
    double path =
        2 * half * sqrt(1 + crossing.u_slope * crossing.u_slope + crossing.v_slope * crossing.v_slope);
    /* Charge from the far side drifts furthest, and that from the near side not at all. */
    channel_walk u = start_walk(crossing.u - half * crossing.u_slope - drift,
                                crossing.u + half * crossing.u_slope, module->half_u, module->pitch_u);
    channel_walk v = start_walk(crossing.v - half * crossing.v_slope, crossing.v + half * crossing.v_slope,
                                module->half_v, module->pitch_v);
    const uint64_t first_cell = track_table_rows(record->cells);
    const uint32_t hit = (uint32_t)track_table_rows(record->hits);
    for (double depth = 0; depth < 1;) {
        channel_walk *first = u.next_border < v.next_border ? &u : &v;
        double length = path * (fmin(first->next_border, 1) - depth);
        if (length > THRESHOLD && is_inside(&u, module->half_u, module->pitch_u) &&
            is_inside(&v, module->half_v, module->pitch_v)) {
            const uint32_t channel = weft_track_channel((uint16_t)u.channel, (uint16_t)v.channel);
            WEFT_TRY(track_record_add_cell(record, hit,
                                           (weft_track_cells_row){crossing.module, channel, (float)length}));
        }
        depth = first->next_border;
        first->channel += first->span > 0 ? 1 : -1;
        aim_at_border(first);
    }
    return track_table_rows(record->cells) == first_cell
               ? WEFT_OK
               : add_hit(record, module, crossing.module, first_cell);
}
