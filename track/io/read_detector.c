/* A detector's file, whose columns are those of the table of modules. */
#include "read.h"

#include "csv/reader.h"
#include "track/base/array.h"

#include <inttypes.h>

enum { ID_COLUMNS = 3, COLUMNS = TRACK_COUNT_OF(weft_track_modules_fields) };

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

weft_status track_detector_read(track_detector *detector, const char *path) {
    track_column columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = (track_column){.name = weft_track_modules_schema.fields[i].name,
                                    .kind = i < ID_COLUMNS ? TRACK_WHOLE_NUMBERS : TRACK_REAL_NUMBERS};
    WEFT_TRY(track_csv_read(path, columns, COLUMNS, take_module, detector));
    return detector->module_count ? track_detector_sort(detector)
                                  : track_refuse("%s:2: the detector has no modules", path);
}

weft_status weft_track_detector_read(const char *path, weft_track_detector **detector) {
    TRACK_REQUIRE(detector);
    *detector = NULL;
    TRACK_REQUIRE(path);
    track_detector *made = track_allocate(1, sizeof *made);
    const weft_status status = made ? track_detector_read(made, path) : WEFT_ERROR_MEMORY;
    if (status == WEFT_OK)
        *detector = made;
    else
        weft_track_detector_destroy(made);
    return status;
}
