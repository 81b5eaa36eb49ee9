#include "detector.h"

#include "track/base/array.h"
#include "track/base/error.h"
#include "track/base/random.h"
#include "track/io/csv/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MODULES = 1 << 20 };
enum { VOLUME, LAYER, MODULE, CENTRE, U_AXIS = CENTRE + 3, V_AXIS = U_AXIS + 3, THICKNESS = V_AXIS + 3 };
enum { HALF_U = THICKNESS + 1, HALF_V, PITCH_U, PITCH_V };

/* Wide enough for axes that were saved with two decimals. */
static const double AXIS_TOLERANCE = 0.03;

static const track_column columns[] = {
    {"volume_id", TRACK_WHOLE}, {"layer_id", TRACK_WHOLE},    {"module_id", TRACK_WHOLE},
    {"cx", TRACK_REAL},         {"cy", TRACK_REAL},           {"cz", TRACK_REAL},
    {"rot_xu", TRACK_REAL},     {"rot_yu", TRACK_REAL},       {"rot_zu", TRACK_REAL},
    {"rot_xv", TRACK_REAL},     {"rot_yv", TRACK_REAL},       {"rot_zv", TRACK_REAL},
    {"module_t", TRACK_REAL},   {"module_maxhu", TRACK_REAL}, {"module_hv", TRACK_REAL},
    {"pitch_u", TRACK_REAL},    {"pitch_v", TRACK_REAL}};

static uint64_t module_key(uint64_t volume, uint64_t layer, uint64_t module) {
    return volume << 48 | layer << 32 | module;
}

static uint64_t key_of(const track_module *module) {
    return module_key(module->volume_id, module->layer_id, module->module_id);
}

uint32_t track_geometry_find(const track_geometry *geometry, uint64_t volume, uint64_t layer,
                             uint64_t module) {
    if (volume > TRACK_MAX_VOLUME || layer > TRACK_MAX_LAYER || module > UINT32_MAX)
        return TRACK_NO_ROW;
    return track_id_map_find(&geometry->module_rows, module_key(volume, layer, module));
}

bool track_geometry_add(track_geometry *geometry, const track_module *module) {
    track_detector *detector = &geometry->detector;
    geometry->has_volume[module->volume_id] = true;
    return TRACK_APPEND(detector->modules, detector->module_count, *module) &&
           track_id_map_add(&geometry->module_rows, key_of(module), detector->module_count - 1);
}

static double dot_product(const track_value *first, const track_value *second) {
    return first[0].real * second[0].real + first[1].real * second[1].real + first[2].real * second[2].real;
}

static bool check_row(const track_csv *csv, const track_value *values) {
    static const uint64_t most[] = {TRACK_MAX_VOLUME, TRACK_MAX_LAYER, UINT32_MAX};
    for (size_t column = VOLUME; column <= MODULE; column++)
        if (values[column].whole > most[column])
            return TRACK_REFUSE(csv, column, "%" PRIu64 " is over the limit of %" PRIu64,
                                values[column].whole, most[column]);
    if (values[THICKNESS].real < 0)
        return TRACK_REFUSE(csv, THICKNESS, "%g is negative", values[THICKNESS].real);
    for (size_t column = HALF_U; column <= PITCH_V; column++)
        if (values[column].real <= 0)
            return TRACK_REFUSE(csv, column, "%g is not positive", values[column].real);
    for (size_t axis = U_AXIS; axis <= V_AXIS; axis += 3) {
        double length = sqrt(dot_product(&values[axis], &values[axis]));
        if (fabs(length - 1) > AXIS_TOLERANCE)
            return TRACK_REFUSE(csv, axis, "the module's axis has length %g, not 1", length);
    }
    return true;
}

static bool take_module(void *context, const track_csv *csv, const track_value *values) {
    track_geometry *geometry = context;
    if (!check_row(csv, values))
        return false;
    track_module module = {.volume_id = (uint32_t)values[VOLUME].whole,
                           .layer_id = (uint32_t)values[LAYER].whole,
                           .module_id = (uint32_t)values[MODULE].whole,
                           .half_thickness = values[THICKNESS].real + 0.0,
                           .half_u = values[HALF_U].real,
                           .half_v = values[HALF_V].real,
                           .pitch_u = values[PITCH_U].real,
                           .pitch_v = values[PITCH_V].real};
    /* Adding zero turns -0 into 0, as a spreadsheet would. */
    for (size_t i = 0; i < 3; i++) {
        module.centre[i] = values[CENTRE + i].real + 0.0;
        module.u_axis[i] = values[U_AXIS + i].real + 0.0;
        module.v_axis[i] = values[V_AXIS + i].real + 0.0;
    }
    if (track_id_map_find(&geometry->module_rows, key_of(&module)) != TRACK_NO_ROW)
        return TRACK_REFUSE(csv, MODULE, "module %u of volume %u, layer %u is repeated", module.module_id,
                            module.volume_id, module.layer_id);
    if (geometry->detector.module_count == MAX_MODULES)
        return TRACK_REFUSE(csv, MODULE, "there are more modules than the limit of %d", MAX_MODULES);
    return track_geometry_add(geometry, &module);
}

static int compare_modules(const void *first, const void *second) {
    return TRACK_COMPARE(key_of(first), key_of(second));
}

bool track_geometry_read(track_geometry *geometry, const char *path) {
    track_detector *detector = &geometry->detector;
    if (!track_csv_read(path, columns, TRACK_COUNT_OF(columns), take_module, geometry))
        return false;
    if (detector->module_count == 0)
        return TRACK_FAIL("%s:2: the detector has no modules", path);
    qsort(detector->modules, detector->module_count, sizeof *detector->modules, compare_modules);
    track_id_map_free(&geometry->module_rows);
    for (size_t i = 0; i < detector->module_count; i++)
        if (!track_id_map_add(&geometry->module_rows, key_of(&detector->modules[i]), i))
            return false;
    return true;
}

void track_geometry_free(track_geometry *geometry) {
    free(geometry->detector.modules);
    track_id_map_free(&geometry->module_rows);
    *geometry = (track_geometry){0};
}

bool track_geometry_apply(track_geometry *geometry, const track_settings *settings) {
    const track_settings defaults = track_default_settings();
    bool selects_any = false;
    for (size_t i = 0; i < geometry->detector.module_count; i++) {
        track_module *module = &geometry->detector.modules[i];
        module->drift_angle = settings->drift_angles[module->volume_id];
        selects_any = selects_any || track_selects_volume(settings, module->volume_id);
    }
    for (int volume = 0; volume <= TRACK_MAX_VOLUME; volume++) {
        /* Saved settings repeat the default angles, whatever the detector. */
        bool is_named = (settings->names_volumes && settings->volumes[volume]) ||
                        settings->drift_angles[volume] != defaults.drift_angles[volume];
        if (is_named && !geometry->has_volume[volume])
            return TRACK_FAIL("the settings name volume %d, which the detector does not have", volume);
    }
    return selects_any ||
           TRACK_FAIL("the detector has none of the selected volumes; name some with --volumes");
}

void track_geometry_write_settings(FILE *stream, const track_geometry *geometry,
                                   const track_settings *settings) {
    track_settings used = *settings;
    for (int volume = 0; volume <= TRACK_MAX_VOLUME; volume++)
        used.volumes[volume] &= geometry->has_volume[volume];
    track_settings_write(stream, &used);
}

static uint64_t add_to_checksum(uint64_t sum, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        sum = track_mix_bits(sum + bits);
    }
    return sum;
}

uint64_t track_detector_checksum(const track_detector *detector) {
    uint64_t sum = 0;
    for (size_t i = 0; i < detector->module_count; i++) {
        const track_module *module = &detector->modules[i];
        const double sizes[] = {module->half_thickness, module->half_u, module->half_v, module->pitch_u,
                                module->pitch_v};
        sum = add_to_checksum(sum + key_of(module), sizes, TRACK_COUNT_OF(sizes));
        sum = add_to_checksum(sum, module->centre, 3);
        sum = add_to_checksum(sum, module->u_axis, 3);
        sum = add_to_checksum(sum, module->v_axis, 3);
    }
    return sum;
}

uint32_t track_channel_count(double half_width, double pitch) {
    /* A last, partial channel counts, but not one that is only the rounding of the file's figures. */
    double count = 2 * half_width / pitch + 0.99;
    return count > TRACK_MAX_CHANNEL ? TRACK_MAX_CHANNEL + 1 : (uint32_t)count;
}
