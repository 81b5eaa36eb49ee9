/* Makes modules of the rows that a caller or a file gives, and refuses those that make no sense. */
#include "detector.h"

#include "track/base/array.h"
#include "track/base/error.h"

#include <inttypes.h>
#include <math.h>

/* The columns of weft_track_modules. */
enum {
    VOLUME,
    LAYER,
    MODULE,
    CENTRE,
    U_AXIS = CENTRE + 3,
    V_AXIS = U_AXIS + 3,
    THICKNESS = V_AXIS + 3,
    HALF_U,
    COLUMNS = HALF_U + 4
};

/* Wide enough for axes that were saved with two decimals. */
static const double AXIS_TOLERANCE = 0.03;
static const double MOST_LENGTH = 1e15;

static double length_of(const double vector[3]) {
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static weft_status check_shape(const double values[COLUMNS], size_t *column) {
    for (*column = CENTRE; *column < COLUMNS; ++*column) {
        const double value = values[*column];
        if (!(fabs(value) <= MOST_LENGTH))
            return track_refuse("%g is no length", value);
        if (*column == THICKNESS && value < 0)
            return track_refuse("%g is negative", value);
        if (*column >= HALF_U && value <= 0)
            return track_refuse("%g is not positive", value);
    }
    for (*column = U_AXIS; *column <= V_AXIS; *column += 3)
        if (fabs(length_of(&values[*column]) - 1) > AXIS_TOLERANCE)
            return track_refuse("the module's axis has length %g, not 1", length_of(&values[*column]));
    return WEFT_OK;
}

static weft_status check_ids(const track_detector *detector, const weft_track_modules_row *row,
                             size_t *column) {
    *column = row->volume_id > TRACK_MAX_VOLUME ? VOLUME : row->layer_id > TRACK_MAX_LAYER ? LAYER : MODULE;
    if (*column != MODULE)
        return track_refuse("%u is over the limit of %d", *column == VOLUME ? row->volume_id : row->layer_id,
                            *column == VOLUME ? TRACK_MAX_VOLUME : TRACK_MAX_LAYER);
    if (track_detector_find(detector, row->volume_id, row->layer_id, row->module_id) != TRACK_NO_ROW)
        return track_refuse("module %u of volume %u, layer %u is repeated", row->module_id, row->volume_id,
                            row->layer_id);
    if (detector->module_count == TRACK_MAX_MODULES)
        return track_fail(WEFT_ERROR_RANGE, "there are more modules than the limit of %d", TRACK_MAX_MODULES);
    return WEFT_OK;
}

weft_status track_detector_add_row(track_detector *detector, const weft_track_modules_row *row,
                                   size_t *column) {
    const double values[COLUMNS] = {[CENTRE] = row->cx, row->cy,       row->cz,           row->rot_xu,
                                    row->rot_yu,        row->rot_zu,   row->rot_xv,       row->rot_yv,
                                    row->rot_zv,        row->module_t, row->module_maxhu, row->module_hv,
                                    row->pitch_u,       row->pitch_v};
    WEFT_TRY(check_ids(detector, row, column));
    WEFT_TRY(check_shape(values, column));
    /* Adding zero turns -0 into 0, as a spreadsheet would. */
    track_module module = {.volume_id = row->volume_id,
                           .layer_id = row->layer_id,
                           .module_id = row->module_id,
                           .half_thickness = row->module_t + 0.0,
                           .half_u = row->module_maxhu,
                           .half_v = row->module_hv,
                           .pitch_u = row->pitch_u,
                           .pitch_v = row->pitch_v};
    for (size_t i = 0; i < 3; i++) {
        module.centre[i] = values[CENTRE + i] + 0.0;
        module.u_axis[i] = values[U_AXIS + i] + 0.0;
        module.v_axis[i] = values[V_AXIS + i] + 0.0;
    }
    return track_detector_add(detector, &module);
}

static weft_status add_rows(track_detector *detector, const weft_table *modules) {
    weft_table_size size = {0};
    WEFT_TRY(weft_table_measure(NULL, modules, NULL, &size));
    for (uint64_t index = 0; index < size.count; index++) {
        weft_track_modules_row row;
        size_t column = 0;
        WEFT_TRY(weft_track_modules_get(modules, index, &row));
        const weft_status status = track_detector_add_row(detector, &row, &column);
        if (status != WEFT_OK)
            return track_fail(status, "row %" PRIu64 " of the modules, column %s: %s", index,
                              weft_track_modules_schema.fields[column % COLUMNS].name, weft_error_message());
    }
    return track_detector_sort(detector);
}

weft_status weft_track_detector_create(const weft_table *modules, weft_track_detector **detector) {
    TRACK_REQUIRE(detector);
    *detector = NULL;
    TRACK_REQUIRE(modules);
    track_detector *made = track_allocate(1, sizeof *made);
    return track_detector_hand_over(made, made ? add_rows(made, modules) : WEFT_ERROR_MEMORY, detector);
}
