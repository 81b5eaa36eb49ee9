/* The conditions that suit a detector. */
#include "survey.h"

#include "../base/array.h"

#include <math.h>

/* The means over a volume's modules, which tell it from any other however its file was rounded. */
typedef struct volume_summary {
    uint32_t volume_id, module_count;
    double radius, z, pitch_v;
} volume_summary;

static const volume_summary trackml_volumes[] = {
    {7, 756, 112.593, -997.143, 0.05625}, {8, 2492, 125.079, 0, 0.05625}, {9, 756, 112.593, 997.143, 0.05625},
    {12, 1020, 475.365, -2027.31, 1.2},   {13, 5796, 496.013, 0, 1.2},    {14, 1020, 475.365, 2027.31, 1.2},
    {16, 588, 886.163, -2028.41, 10.4},   {17, 5712, 931.836, 0, 10.8},   {18, 588, 886.163, 2028.41, 10.4}};

/* Fitted to the events of the challenge's throughput phase. A tube surrounds its pixels. */
static const track_conditions trackml_conditions = {
    .solenoid = {.field = 1.989, .half_length = 2621, .radius = 1212, .x = -150, .y = -150, .z = -150},
    .support_material = 2,
    .barrel_pixel_depth = 1,
    .disc_pixel_depth = 2};

/* A wrong depth of the pixels loses many tracks, so on an unknown detector clusters' lengths are not used. */
static const track_conditions other_conditions = {.solenoid = {.field = 1.99724}, .support_material = 1};

track_conditions track_default_conditions(void) {
    return (track_conditions){.solenoid = {NAN, NAN, NAN, NAN, NAN, NAN},
                              .beam_length = 55,
                              .radiation_lengths = 0.11,
                              .energy_loss = 2.7e-3,
                              .support_material = NAN,
                              .hit_error = 1,
                              .barrel_pixel_depth = NAN,
                              .disc_pixel_depth = NAN};
}

static volume_summary summarise_volume(const track_module *first, const track_module *end) {
    volume_summary sum = {.volume_id = first->volume_id};
    for (const track_module *module = first; module < end && module->volume_id == sum.volume_id; module++) {
        sum.module_count++;
        sum.radius += hypot(module->centre[0], module->centre[1]);
        sum.z += module->centre[2];
        sum.pitch_v += module->pitch_v;
    }
    sum.radius /= sum.module_count;
    sum.z /= sum.module_count;
    sum.pitch_v /= sum.module_count;
    return sum;
}

static bool is_trackml_volume(const volume_summary *volume) {
    const double tolerance = 0.05; /* in mm; and as a fraction of the pitch */
    for (size_t i = 0; i < TRACK_COUNT_OF(trackml_volumes); i++) {
        const volume_summary *known = &trackml_volumes[i];
        if (known->volume_id == volume->volume_id)
            return known->module_count == volume->module_count &&
                   fabs(known->radius - volume->radius) < tolerance &&
                   fabs(known->z - volume->z) < tolerance &&
                   fabs(volume->pitch_v / known->pitch_v - 1) < tolerance;
    }
    return false;
}

bool track_is_trackml_detector(const track_detector *detector) {
    for (size_t first = 0; first < detector->module_count;) {
        const volume_summary volume =
            summarise_volume(&detector->modules[first], detector->modules + detector->module_count);
        if (!is_trackml_volume(&volume))
            return false;
        first += volume.module_count;
    }
    return detector->module_count > 0;
}

static void fill_in(double *value, double standard) {
    if (isnan(*value))
        *value = standard;
}

track_conditions track_conditions_for(const track_detector *detector, track_conditions conditions) {
    const track_conditions *usual =
        track_is_trackml_detector(detector) ? &trackml_conditions : &other_conditions;
    track_solenoid *solenoid = &conditions.solenoid;
    fill_in(&solenoid->field, usual->solenoid.field);
    fill_in(&solenoid->half_length, usual->solenoid.half_length);
    fill_in(&solenoid->radius, usual->solenoid.radius);
    fill_in(&solenoid->x, usual->solenoid.x);
    fill_in(&solenoid->y, usual->solenoid.y);
    fill_in(&solenoid->z, usual->solenoid.z);
    fill_in(&conditions.support_material, usual->support_material);
    fill_in(&conditions.barrel_pixel_depth, usual->barrel_pixel_depth);
    fill_in(&conditions.disc_pixel_depth, usual->disc_pixel_depth);
    return conditions;
}
