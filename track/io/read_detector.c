/* A detector's file, in the format of TrackML or of ACTS. */
#include "read.h"

#include "csv/reader.h"
#include "rounding.h"
#include "track/base/array.h"
#include "track/detector/geometry_id.h"

#include <inttypes.h>
#include <math.h>

enum { ID_COLUMNS = 3, COLUMNS = TRACK_COUNT_OF(weft_track_modules_fields) };

/* TrackML's columns are those of the table of modules. */
static weft_status take_module(void *context, const track_csv *csv, const track_value *values) {
    for (size_t column = 0; column < ID_COLUMNS; column++)
        if (values[column].whole > UINT32_MAX)
            return TRACK_REFUSE(csv, column, "%" PRIu64 " is over the limit of %u", values[column].whole,
                                UINT32_MAX);
    weft_track_modules_row row;
    size_t column = 0;
#define TAKE(type, name)                                                                     \
    row.name = column < ID_COLUMNS ? (type)values[column].whole : (type)values[column].real; \
    column++;
    WEFT_TRACK_MODULES(TAKE, TAKE, TAKE)
#undef TAKE
    const weft_status status = track_detector_add_row(context, &row, &column);
    if (status != WEFT_OK && status != WEFT_ERROR_MEMORY)
        track_csv_locate_error(csv, column);
    return status;
}

enum {
    GEOMETRY_ID,
    CENTRE,
    U_AXIS = CENTRE + 3,
    V_AXIS = U_AXIS + 3,
    THICKNESS = V_AXIS + 3,
    BOUNDS_TYPE,
    BOUNDS
};
/* Older files, such as traccc's, end after the axes. */
static const track_column surface_columns[] = {TRACK_WHOLE_COLUMN("geometry_id"),
                                               TRACK_REAL_COLUMN("cx"),
                                               TRACK_REAL_COLUMN("cy"),
                                               TRACK_REAL_COLUMN("cz"),
                                               TRACK_REAL_COLUMN("rot_xu"),
                                               TRACK_REAL_COLUMN("rot_yu"),
                                               TRACK_REAL_COLUMN("rot_zu"),
                                               TRACK_REAL_COLUMN("rot_xv"),
                                               TRACK_REAL_COLUMN("rot_yv"),
                                               TRACK_REAL_COLUMN("rot_zv"),
                                               TRACK_OPTIONAL_COLUMN("module_t"),
                                               TRACK_OPTIONAL_COLUMN("bounds_type"),
                                               TRACK_OPTIONAL_COLUMN("bound_param0"),
                                               TRACK_OPTIONAL_COLUMN("bound_param1"),
                                               TRACK_OPTIONAL_COLUMN("bound_param2"),
                                               TRACK_OPTIONAL_COLUMN("bound_param3")};

/* The rectangle that holds a module, in ACTS' local coordinates. */
typedef struct outline {
    double low_u, low_v, high_u, high_v;
} outline;

static weft_status read_outline(const track_csv *csv, const track_value *values, outline *shape) {
    enum { RECTANGLE = 6, TRAPEZOID = 7 };
    const track_value *bounds = &values[BOUNDS];
    for (size_t column = BOUNDS; column < TRACK_COUNT_OF(surface_columns); column++)
        if (!track_csv_has_column(csv, column))
            return TRACK_REFUSE(csv, BOUNDS_TYPE, "the header has this column, but no %s",
                                surface_columns[column].name);
    if (values[BOUNDS_TYPE].real == RECTANGLE) {
        *shape = (outline){bounds[0].real, bounds[1].real, bounds[2].real, bounds[3].real};
    } else if (values[BOUNDS_TYPE].real == TRAPEZOID) {
        /* Files from before ACTS could turn a trapezoid have -1 for its angle. */
        if (bounds[3].real != 0 && bounds[3].real != -1)
            return TRACK_REFUSE(csv, BOUNDS + 3,
                                "the trapezoid is turned by %g, and only upright ones are known",
                                bounds[3].real);
        const double half_u = fmax(bounds[0].real, bounds[1].real);
        *shape = (outline){-half_u, -bounds[2].real, half_u, bounds[2].real};
    } else {
        return TRACK_REFUSE(csv, BOUNDS_TYPE,
                            "a sensor must be a rectangle (6) or a trapezoid (7), not of type %g",
                            values[BOUNDS_TYPE].real);
    }
    return shape->low_u < shape->high_u && shape->low_v < shape->high_v
               ? WEFT_OK
               : TRACK_REFUSE(csv, BOUNDS, "the module's bounds enclose nothing");
}

static weft_status take_surface(void *context, const track_csv *csv, const track_value *values) {
    track_detector *detector = context;
    detector->lacks_pitches = detector->lacks_drift = true;
    const track_geometry_id id = track_unpack_geometry_id(values[GEOMETRY_ID].whole);
    if (!track_is_sensor(id))
        return WEFT_OK;
    outline shape = {-1, -1, 1, 1};
    if (track_csv_has_column(csv, BOUNDS_TYPE))
        WEFT_TRY(read_outline(csv, values, &shape));
    const track_value *centre = &values[CENTRE], *u = &values[U_AXIS], *v = &values[V_AXIS];
    /* ACTS writes -1 for a thickness that it does not know. */
    const weft_track_modules_row row = {id.volume,
                                        id.layer,
                                        id.module,
                                        centre[0].real,
                                        centre[1].real,
                                        centre[2].real,
                                        u[0].real,
                                        u[1].real,
                                        u[2].real,
                                        v[0].real,
                                        v[1].real,
                                        v[2].real,
                                        fmax(values[THICKNESS].real, 0),
                                        1,
                                        1,
                                        1,
                                        1};
    size_t column = 0;
    const weft_status status = track_detector_add_row(detector, &row, &column);
    if (status == WEFT_ERROR_MEMORY)
        return status;
    if (status != WEFT_OK && column < ID_COLUMNS)
        return TRACK_REFUSE(csv, GEOMETRY_ID, "%s%s", weft_error_message(),
                            track_rounding_hint(values[GEOMETRY_ID].whole));
    if (status != WEFT_OK)
        return TRACK_REFUSE(csv, column - ID_COLUMNS + CENTRE, "%s", weft_error_message());
    track_module *module = &detector->modules[detector->module_count - 1];
    track_module_set_outline(module, (const double[]){shape.low_u, shape.low_v},
                             (const double[]){shape.high_u, shape.high_v});
    module->extra_id = (uint8_t)id.extra;
    module->lacks_size = !track_csv_has_column(csv, BOUNDS_TYPE);
    module->lacks_pitches = true;
    return WEFT_OK;
}

weft_status track_detector_read(track_detector *detector, const char *path) {
    track_column columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = (track_column){.name = weft_track_modules_schema.fields[i].name,
                                    .kind = i < ID_COLUMNS ? TRACK_WHOLE_NUMBERS : TRACK_REAL_NUMBERS};
    const track_csv_format formats[] = {TRACK_CSV_FORMAT(columns, take_module),
                                        TRACK_CSV_FORMAT(surface_columns, take_surface)};
    WEFT_TRY(track_csv_read_any(path, formats, TRACK_COUNT_OF(formats), detector));
    return detector->module_count ? track_detector_sort(detector)
                                  : track_refuse("%s:2: the detector has no modules", path);
}

weft_status weft_track_detector_read(const char *path, weft_track_detector **detector) {
    TRACK_REQUIRE(detector);
    *detector = NULL;
    TRACK_REQUIRE(path);
    track_detector *made = track_allocate(1, sizeof *made);
    return track_detector_hand_over(made, made ? track_detector_read(made, path) : WEFT_ERROR_MEMORY,
                                    detector);
}
