/* Layers and sensors from modules. */
#include "survey.h"

#include "../base/array.h"
#include "../base/error.h"
#include "detector.h"

#include <math.h>
#include <stdlib.h>

/* Stands in for a module_t of 0, since a layer without material would make the searches too narrow. In mm. */
static const double USUAL_THICKNESS = 0.15;
/* A module with a longer pitch than this has strips. In mm. */
static const double MAX_PIXEL_PITCH = 0.5;
/* Below this, in tesla, curvature says too little about momentum to predict the scattering. */
static const double MIN_FIELD = 0.05;

/* The modules of one layer, which lie together in the detector. */
typedef struct module_range {
    const track_module *first, *end;
} module_range;

typedef struct surveyed_layer {
    track_layer layer;
    module_range modules;
} surveyed_layer;

/* Masked modules are only dead, so they still shape their layer. */
static bool has_selected_module(module_range modules) {
    for (const track_module *module = modules.first; module < modules.end; module++)
        if (module->is_selected)
            return true;
    return false;
}

static double thickness_of(const track_module *module) {
    return module->half_thickness > 0 ? module->half_thickness : USUAL_THICKNESS;
}

static double error_of(double pitch, const track_conditions *conditions) {
    return conditions->hit_error * pitch / sqrt(12);
}

static bool faces_along_beam(module_range modules) {
    double sum = 0;
    for (const track_module *module = modules.first; module < modules.end; module++)
        sum += fabs(module->u_axis[0] * module->v_axis[1] - module->u_axis[1] * module->v_axis[0]);
    return sum > sqrt(0.5) * (double)(modules.end - modules.first);
}

/* Measures the extent and the depth at the modules' corners, and at the middles of their edges. */
static void measure_extent(track_layer *layer, module_range modules, const track_conditions *conditions) {
    double nearest = INFINITY, farthest = -INFINITY, low = INFINITY, high = -INFINITY;
    for (const track_module *module = modules.first; module < modules.end; module++) {
        for (int corner = 0; corner < 9; corner++) {
            const int u_side = corner % 3 - 1, v_side = corner / 3 - 1;
            double point[3];
            track_module_point(module, u_side * module->half_u, v_side * module->half_v, point);
            const double x = point[0] - conditions->beam_x, y = point[1] - conditions->beam_y;
            const double radius = sqrt(x * x + y * y);
            const double position = layer->is_disc ? point[2] : radius,
                         along = layer->is_disc ? radius : point[2];
            nearest = fmin(nearest, position);
            farthest = fmax(farthest, position);
            low = fmin(low, along);
            high = fmax(high, along);
        }
    }
    layer->position = (float)((nearest + farthest) / 2);
    layer->half_depth = (float)((farthest - nearest) / 2);
    layer->low = (float)low;
    layer->high = (float)high;
}

/* The share of a module's v axis that runs along the layer, squared. The u axis has the rest. */
static double v_share_along(const track_module *module, bool is_disc) {
    const double *centre = module->centre, *v = module->v_axis;
    if (!is_disc)
        return fmin(v[2] * v[2], 1);
    const double radial = v[0] * centre[0] + v[1] * centre[1],
                 r2 = centre[0] * centre[0] + centre[1] * centre[1];
    return r2 > 0 ? fmin(radial * radial / r2, 1) : 1;
}

/* Highland's formula gives the deflection. */
static float scattering_in(double radiation_lengths) {
    const double deflection = 13.6e-3 * sqrt(radiation_lengths) * (1 + 0.038 * log(radiation_lengths));
    return (float)(deflection * deflection);
}

static track_layer survey_layer(module_range modules, const track_conditions *conditions) {
    track_layer layer = {.is_disc = faces_along_beam(modules),
                         .is_pixel = true,
                         .volume_id = modules.first->volume_id,
                         .layer_id = modules.first->layer_id};
    measure_extent(&layer, modules, conditions);
    double thickness = 0, around = 0, along = 0;
    for (const track_module *module = modules.first; module < modules.end; module++) {
        const double u_error = error_of(module->pitch_u, conditions),
                     v_error = error_of(module->pitch_v, conditions);
        const double share = v_share_along(module, layer.is_disc);
        around += share * u_error * u_error + (1 - share) * v_error * v_error;
        along += share * v_error * v_error + (1 - share) * u_error * u_error;
        thickness += thickness_of(module);
        layer.is_pixel &= fmax(module->pitch_u, module->pitch_v) <= MAX_PIXEL_PITCH;
    }
    const double count = (double)(modules.end - modules.first);
    layer.variance_around = (float)(around / count);
    layer.variance_along = (float)(along / count);
    layer.radiation_lengths = (float)(conditions->radiation_lengths * thickness / count);
    layer.scattering = scattering_in(layer.radiation_lengths);
    layer.max_slant = (float)conditions->max_slant;
    layer.energy_loss = (float)(conditions->energy_loss * thickness / count);
    return layer;
}

static int group_of(const track_layer *layer) {
    return !layer->is_disc       ? TRACK_CYLINDERS
           : layer->position < 0 ? TRACK_BACKWARD_DISCS
                                 : TRACK_FORWARD_DISCS;
}

static int compare_layers(const void *first, const void *second) {
    const surveyed_layer *left = first, *right = second;
    const int by_group = TRACK_COMPARE(group_of(&left->layer), group_of(&right->layer));
    const int by_distance = TRACK_COMPARE(fabsf(left->layer.position), fabsf(right->layer.position));
    return by_group      ? by_group
           : by_distance ? by_distance
                         : TRACK_COMPARE(left->modules.first, right->modules.first);
}

static track_sensor sensor_of(const track_module *module, const track_layer *layer, int32_t index,
                              const track_conditions *conditions) {
    enum { EDGE_PIXELS = 3 };
    track_sensor sensor = {.layer = index,
                           .inner_half_u = (float)(module->half_u - EDGE_PIXELS * module->pitch_u),
                           .last_v_channel =
                               (int32_t)track_channel_count(module->half_v, module->pitch_v) - 1};
    for (int i = 0; i < 3; i++) {
        sensor.u_error[i] = (float)(module->u_axis[i] * error_of(module->pitch_u, conditions));
        sensor.v_error[i] = (float)(module->v_axis[i] * error_of(module->pitch_v, conditions));
    }
    const double depth = module->half_thickness * conditions->pixel_depth;
    if (layer->is_pixel && !layer->is_disc && depth > 0 && v_share_along(module, false) > 0.98)
        sensor.pitch_over_depth = (float)(module->pitch_v / depth);
    return sensor;
}

static void add_pixel_support(track_layers *layers, const track_conditions *conditions) {
    int index = layers->group_first[TRACK_CYLINDERS + 1] - 1;
    while (index >= 0 && !layers->layer[index].is_pixel)
        index--;
    if (index >= 0)
        layers->layer[index].scattering =
            scattering_in(layers->layer[index].radiation_lengths * conditions->support_material);
}

/* What a layer covers of the radius and of |z|. */
typedef struct layer_box {
    float least_radius, most_radius, least_z, most_z;
} layer_box;

static layer_box box_of(const track_layer *layer) {
    const float near = fabsf(layer->position) - layer->half_depth,
                far = fabsf(layer->position) + layer->half_depth;
    if (layer->is_disc)
        return (layer_box){layer->low, layer->high, near, far};
    return (layer_box){near, far, fmaxf(fmaxf(layer->low, -layer->high), 0), fmaxf(-layer->low, layer->high)};
}

/* Along a track the radius grows, and so does |z| once it has left the luminous region. */
static void order_layers(track_layers *layers) {
    for (int32_t first = 0; first < layers->count; first++) {
        const layer_box from = box_of(&layers->layer[first]);
        layers->group[group_of(&layers->layer[first])] |= track_layer_bit(first);
        for (int32_t second = 0; second < layers->count; second++) {
            const layer_box to = box_of(&layers->layer[second]);
            if (second != first && to.most_radius > from.least_radius && to.most_z > from.least_z) {
                layers->outside[first] |= track_layer_bit(second);
                layers->inside[second] |= track_layer_bit(first);
            }
        }
    }
}

static weft_status survey_layers(track_layers *layers, track_sensor *sensors, const track_detector *detector,
                                 const track_conditions *conditions) {
    surveyed_layer found[TRACK_MAX_LAYERS];
    int count = 0;
    for (size_t first = 0; first < detector->module_count;) {
        const module_range modules = {&detector->modules[first],
                                      track_layer_end(detector, &detector->modules[first])};
        first = (size_t)(modules.end - detector->modules);
        if (!has_selected_module(modules))
            continue;
        if (count < TRACK_MAX_LAYERS)
            found[count] = (surveyed_layer){survey_layer(modules, conditions), modules};
        count++;
    }
    if (count > TRACK_MAX_LAYERS)
        return track_refuse(
            "the selected volumes have %d layers, but tracks can be found in at most %d; name fewer "
            "volumes, or give the rings of one disc the same layer_id",
            count, TRACK_MAX_LAYERS);
    qsort(found, (size_t)count, sizeof *found, compare_layers);

    for (size_t module = 0; module < detector->module_count; module++)
        sensors[module] = (track_sensor){.layer = TRACK_NO_LAYER};
    *layers = (track_layers){.count = count};
    for (int index = 0; index < count; index++) {
        const track_layer *layer = &found[index].layer;
        layers->layer[index] = *layer;
        for (int group = group_of(layer) + 1; group <= TRACK_LAYER_GROUPS; group++)
            layers->group_first[group]++;
        for (const track_module *module = found[index].modules.first; module < found[index].modules.end;
             module++)
            sensors[module - detector->modules] = sensor_of(module, layer, index, conditions);
    }
    add_pixel_support(layers, conditions);
    order_layers(layers);
    return WEFT_OK;
}

/* The greatest |z| of any layer. */
static double reach_of(const track_layers *layers) {
    double reach = 1;
    for (const track_layer *layer = layers->layer; layer < layers->layer + layers->count; layer++)
        reach = fmax(reach, layer->is_disc ? fabsf(layer->position) + layer->half_depth
                                           : fmaxf(-layer->low, layer->high));
    return reach;
}

weft_status track_survey(track_apparatus *apparatus, track_sensor *sensors, const track_detector *detector,
                         const track_conditions *conditions) {
    const track_solenoid *solenoid = &conditions->solenoid;
    if (!(fabs(solenoid->field) >= MIN_FIELD))
        return track_refuse("finding tracks needs a field of at least %g T, of either sign, not %g T",
                            MIN_FIELD, solenoid->field);
    if (solenoid->half_length > 0 && detector->field_map.points)
        return track_refuse("give either field_map or solenoid_half_length, not both");
    if (solenoid->half_length > 0 && !(solenoid->radius > 0))
        return track_refuse("a solenoid with a half length of %g mm needs a radius too",
                            solenoid->half_length);
    WEFT_TRY(track_parse_tubes(&apparatus->tubes, conditions->tubes));
    WEFT_TRY(survey_layers(&apparatus->layers, sensors, detector, conditions));
    apparatus->beam = (track_beam){(float)conditions->beam_x, (float)conditions->beam_y,
                                   (float)conditions->beam_z, (float)conditions->beam_length};
    apparatus->central_bending = (float)(fabs(solenoid->field) * TRACK_GEV_PER_MM_AND_TESLA);
    track_field_tabulate(&apparatus->field, solenoid, conditions->beam_x, conditions->beam_y,
                         reach_of(&apparatus->layers));
    return detector->field_map.points ? track_field_fit_map(apparatus, &detector->field_map, solenoid)
                                      : WEFT_OK;
}
