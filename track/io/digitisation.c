/* ACTS' digitisation file, which says how the modules are divided into cells. */
#include "csv/text.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/detector/detector.h"

#ifdef WEFT_HAS_JANSSON

#include "support/json.h"

#include <stdlib.h>
#include <string.h>

/* With no bins along u, the entry's modules are not divided into cells: ACTS only smears their hits. */
typedef struct segmentation {
    double low[2], high[2], bins[2], thickness;
} segmentation;

/* An entry holds for a module, a layer, a volume or the whole detector. The ids that it leaves out are 0. */
typedef struct entry_list {
    segmentation *entries;
    size_t count;
    track_id_map rows;
} entry_list;

/* Gives the file's lines to Jansson, so that it may be gzipped or encoded like any other input. */
typedef struct line_source {
    track_text *text;
    track_span rest;
    weft_status status;
} line_source;

static size_t give_text(void *buffer, size_t capacity, void *context) {
    line_source *source = context;
    if (!source->rest.begin)
        source->status = track_text_next(source->text, &source->rest);
    if (source->status != WEFT_OK || !source->rest.begin)
        return 0;
    const size_t length = track_span_length(source->rest), count = length < capacity ? length : capacity;
    memcpy(buffer, source->rest.begin, count);
    source->rest.begin += count;
    if (count == capacity)
        return count;
    ((char *)buffer)[count] = '\n';
    source->rest.begin = NULL;
    return count + 1;
}

static weft_status load(const char *path, json_t **file) {
    enum { MOST_LINE_BYTES = 1 << 24 }; /* JSON is often written as one line */
    line_source source = {0};
    json_error_t fault = {0};
    source.status = track_text_open_wide(path, MOST_LINE_BYTES, &source.text);
    if (source.status == WEFT_OK)
        *file = json_load_callback(give_text, &source, JSON_READING_FLAGS, &fault);
    track_text_close(source.text);
    WEFT_TRY(source.status);
    return *file ? WEFT_OK : track_refuse("%s:%d: this is not JSON: %s", path, fault.line, fault.text);
}

static weft_status read_id(const json_t *entry, const char *key, double most, uint64_t *id) {
    const double value = json_object_get(entry, key) ? number_in(entry, key) : 0;
    if (!(value >= 0 && value <= most) || value != floor(value))
        return track_refuse("\"%s\" must be a whole number up to %.0f", key, most);
    *id = (uint64_t)value;
    return WEFT_OK;
}

static weft_status read_axis(const json_t *binning, segmentation *cells) {
    const char *direction = text_in(binning, "value"), *type = text_in(binning, "type");
    const size_t axis = strcmp(direction, "binY") == 0 || strcmp(direction, "AxisY") == 0;
    if (!axis && strcmp(direction, "binX") != 0 && strcmp(direction, "AxisX") != 0)
        return track_refuse("cells must be binned along binX and binY, not '%s'", direction);
    if (strcasecmp(type, "equidistant") != 0)
        return track_refuse("the bins must be equidistant, not '%s'", type);
    if (cells->bins[axis] > 0)
        return track_refuse("%s is binned twice", direction);
    const double bins = number_in(binning, "bins"), low = number_in(binning, "min"),
                 high = number_in(binning, "max");
    if (!(bins >= 1 && bins <= TRACK_MAX_CHANNEL) || bins != floor(bins))
        return track_refuse("\"bins\" must be a whole number from 1 to %d", TRACK_MAX_CHANNEL);
    if (!(high - low > 1e-6 && fabs(low) < 1e6 && fabs(high) < 1e6))
        return track_refuse("\"min\" and \"max\" must be lengths in mm, the first below the second");
    cells->low[axis] = low;
    cells->high[axis] = high;
    cells->bins[axis] = bins;
    return WEFT_OK;
}

static weft_status add_entry(entry_list *list, const json_t *entry) {
    uint64_t volume = 0, layer = 0, module = 0, boundary = 0, approach = 0, extra = 0;
    WEFT_TRY(read_id(entry, "volume", TRACK_MAX_VOLUME, &volume));
    WEFT_TRY(read_id(entry, "layer", TRACK_MAX_LAYER, &layer));
    WEFT_TRY(read_id(entry, "sensitive", UINT32_MAX, &module));
    WEFT_TRY(read_id(entry, "boundary", UINT32_MAX, &boundary));
    WEFT_TRY(read_id(entry, "approach", UINT32_MAX, &approach));
    WEFT_TRY(read_id(entry, "extra", UINT32_MAX, &extra));
    if (boundary || approach || (extra && !module))
        return WEFT_OK;
    const json_t *geometric = json_object_get(json_object_get(entry, "value"), "geometric");
    const double thickness = number_in(geometric, "thickness");
    segmentation cells = {.thickness = thickness > 0 && thickness < 1e3 ? thickness : 0};
    FOR_EACH_ELEMENT(binning, json_object_get(json_object_get(geometric, "segmentation"), "binningdata")) {
        WEFT_TRY(read_axis(binning, &cells));
    }
    const uint64_t key = track_module_key(volume, layer, module);
    if (track_id_map_find(&list->rows, key) != TRACK_NO_ROW)
        return track_refuse("an earlier entry is for the same modules");
    WEFT_TRY(track_id_map_add(&list->rows, key, list->count));
    return TRACK_APPEND(list->entries, list->count, cells);
}

static weft_status list_entries(entry_list *list, const json_t *file, const char *path) {
    const json_t *entries = json_object_get(file, "entries");
    if (!json_is_array(entries))
        return track_refuse("%s: this is not ACTS' digitisation file, which has a list \"entries\"", path);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const weft_status status = add_entry(list, json_array_get(entries, i));
        if (status != WEFT_OK)
            return track_fail(status, "%s: entry %zu: %s", path, i + 1, weft_error_message());
    }
    return WEFT_OK;
}

/* The most specific entry wins, as in ACTS. NULL if that does not divide the module. */
static const segmentation *find_cells(const entry_list *list, const track_module *module) {
    const uint64_t keys[] = {track_module_key(module->volume_id, module->layer_id, module->module_id),
                             track_module_key(module->volume_id, module->layer_id, 0),
                             track_module_key(module->volume_id, 0, 0), 0};
    for (size_t i = 0; list->count > 0 && i < TRACK_COUNT_OF(keys); i++) {
        const uint32_t row = track_id_map_find(&list->rows, keys[i]);
        if (row != TRACK_NO_ROW)
            return list->entries[row].bins[0] + list->entries[row].bins[1] > 0 ? &list->entries[row] : NULL;
    }
    return NULL;
}

/* Along an axis that is not binned, a module is one cell long. */
static void divide(track_module *module, segmentation cells) {
    const double middle[] = {module->middle_u, module->middle_v}, half[] = {module->half_u, module->half_v};
    for (size_t axis = 0; axis < 2; axis++) {
        if (cells.bins[axis] > 0)
            continue;
        cells.low[axis] = middle[axis] - half[axis];
        cells.high[axis] = middle[axis] + half[axis];
    }
    track_module_set_outline(module, cells.low, cells.high);
    module->pitch_u = 2 * module->half_u / fmax(cells.bins[0], 1);
    module->pitch_v = 2 * module->half_v / fmax(cells.bins[1], 1);
    module->lacks_size &= cells.bins[0] == 0 || cells.bins[1] == 0;
    module->lacks_pitches = false;
    if (module->half_thickness == 0)
        module->half_thickness = cells.thickness;
}

static weft_status divide_modules(track_detector *detector, const entry_list *list, const char *path) {
    bool divides_any = false;
    for (size_t i = 0; i < detector->module_count; i++) {
        const segmentation *cells = find_cells(list, &detector->modules[i]);
        if (cells)
            divide(&detector->modules[i], *cells);
        divides_any = divides_any || cells;
    }
    if (!divides_any)
        return track_refuse(
            "%s: no entry has a geometric segmentation for a module of this detector; with a file "
            "that only smears hits, leave it out, and the measurements are used",
            path);
    detector->lacks_pitches = false;
    return WEFT_OK;
}

static weft_status digitise(track_detector *detector, const char *path) {
    json_t *file = NULL;
    entry_list list = {0};
    weft_status status = load(path, &file);
    if (status == WEFT_OK)
        status = list_entries(&list, file, path);
    if (status == WEFT_OK)
        status = divide_modules(detector, &list, path);
    json_decref(file);
    free(list.entries);
    track_id_map_free(&list.rows);
    return status;
}

#else

static weft_status digitise(track_detector *detector, const char *path) {
    (void)detector;
    return track_fail(WEFT_ERROR_UNAVAILABLE,
                      "%s: this build cannot read JSON; install libjansson-dev, and build again", path);
}

#endif

weft_status weft_track_detector_digitise(weft_track_detector *detector, const char *path) {
    TRACK_REQUIRE(detector);
    TRACK_REQUIRE(path);
    if (detector->is_from_hits)
        return track_refuse("%s: only the modules of a detector's file can be digitised", path);
    return digitise(detector, path);
}
