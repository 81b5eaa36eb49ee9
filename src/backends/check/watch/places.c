#include "places.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/table.h>

/* A place in a table. It has no field if it lies in the counts at the table's head. */
typedef struct table_place {
    const weft_field *field;
    const char *index_name; /* or NULL for a scalar */
    uint64_t index;
} table_place;

/* Goes through a view's words in the order in which detail/table/declare.h declares them. */
typedef struct view_reader {
    const weft_schema *schema;
    weft_view_base base;
    const char *next_word;
    uintptr_t address;
} view_reader;

static uintptr_t take_word(view_reader *view) {
    uintptr_t word = 0;
    memcpy(&word, view->next_word, sizeof word);
    view->next_word += sizeof word;
    return word;
}

static uint64_t round_up(uint64_t bytes, uint64_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

#define FOR_FIELDS(field, schema, wanted)                                                              \
    for (const weft_field *field = (schema)->fields; field < (schema)->fields + (schema)->field_count; \
         field++)                                                                                      \
        if (field->role == (wanted))

/* Finds `offset` in a struct that has, from `end` on, `length` elements of each field with this role. */
static bool find_member(const weft_schema *schema, uint32_t role, uint64_t end, uint64_t length,
                        uint64_t offset, table_place *place) {
    FOR_FIELDS(field, schema, role) {
        const uint64_t start = round_up(end, field->alignment);
        end = start + field->size * length;
        if (offset >= start && offset < end) {
            *place = (table_place){field, NULL, (offset - start) / field->size};
            return true;
        }
    }
    return false;
}

static bool find_in_head(view_reader *view, table_place *place) {
    const uintptr_t offset = view->address - take_word(view);
    uint64_t counts_bytes = sizeof(weft_table_header);
    FOR_FIELDS(field, view->schema, WEFT_FIELD_JAGGED) {
        counts_bytes += sizeof(weft_jagged_header);
    }
    *place = (table_place){0};
    return offset < counts_bytes ||
           find_member(view->schema, WEFT_FIELD_SCALAR, counts_bytes, 1, offset, place);
}

static bool find_in_array(const view_reader *view, uintptr_t start, uint64_t count, uint64_t element_bytes,
                          table_place *place) {
    place->index = (view->address - start) / element_bytes;
    return place->index < count;
}

static bool find_in_tiles(view_reader *view, table_place *place) {
    const uint64_t tile_rows = view->schema->layout == WEFT_TILED ? WEFT_TILE_ROWS : 1;
    const uintptr_t offset = view->address - take_word(view);
    uint64_t tile_bytes = 0, alignment = 1;
    FOR_FIELDS(field, view->schema, WEFT_FIELD_COLUMN) {
        tile_bytes = round_up(tile_bytes, field->alignment) + field->size * tile_rows;
        alignment = field->alignment > alignment ? field->alignment : alignment;
    }
    tile_bytes = round_up(tile_bytes, alignment);
    if (tile_bytes == 0 || offset / tile_bytes >= round_up(view->base.capacity, tile_rows) / tile_rows ||
        !find_member(view->schema, WEFT_FIELD_COLUMN, 0, tile_rows, offset % tile_bytes, place))
        return false;
    place->index_name = "row";
    place->index += offset / tile_bytes * tile_rows;
    return true;
}

static bool find_in_columns(view_reader *view, table_place *place) {
    if (view->schema->layout != WEFT_SOA)
        return find_in_tiles(view, place);
    FOR_FIELDS(field, view->schema, WEFT_FIELD_COLUMN) {
        *place = (table_place){field, "row", 0};
        if (find_in_array(view, take_word(view), view->base.capacity, field->size, place))
            return true;
    }
    return false;
}

static bool find_in_jagged_columns(view_reader *view, table_place *place) {
    FOR_FIELDS(field, view->schema, WEFT_FIELD_JAGGED) {
        const uintptr_t values = take_word(view), starts = take_word(view), counts = take_word(view);
        *place = (table_place){field, "value", 0};
        if (find_in_array(view, values, take_word(view), field->size, place))
            return true;
        place->index_name = "the extent of row";
        if (find_in_array(view, starts, view->base.capacity, sizeof(uint32_t), place) ||
            find_in_array(view, counts, view->base.capacity, sizeof(uint32_t), place))
            return true;
    }
    return false;
}

static weft_argument_type type_of(const weft_kernel *kernel, uint32_t parameter) {
    return kernel->version > 1 ? kernel->argument_type(parameter) : (weft_argument_type){0};
}

/* The view in which the address lies, or NULL. */
static const weft_parameter *find_in_views(const weft_check_work *work, const void *address,
                                           table_place *place) {
    for (uint32_t i = 0; work->kernel && i < work->kernel->parameter_count; i++) {
        const weft_parameter *parameter = &work->kernel->parameters()[i];
        const char *argument = (const char *)work->arguments + parameter->offset;
        view_reader view = {.schema = type_of(work->kernel, i).schema, .address = (uintptr_t)address};
        if (!view.schema)
            continue;
        memcpy(&view.base, argument, sizeof view.base);
        view.next_word = argument + sizeof view.base;
        if (find_in_head(&view, place) || find_in_columns(&view, place) ||
            find_in_jagged_columns(&view, place))
            return parameter;
    }
    return NULL;
}

bool weft_place_find_row(const weft_check_work *work, const void *address, uint64_t *row) {
    table_place place = {0};
    if (!find_in_views(work, address, &place) || !place.field || place.field->role != WEFT_FIELD_COLUMN)
        return false;
    *row = place.index;
    return true;
}

static bool describe_in_table(const weft_check_work *work, const void *address, char text[WEFT_PLACE_BYTES]) {
    table_place place = {0};
    const weft_parameter *view = find_in_views(work, address, &place);
    if (view && !place.field)
        (void)snprintf(text, WEFT_PLACE_BYTES, "the size of argument '%s'", view->name);
    else if (view && !place.index_name)
        (void)snprintf(text, WEFT_PLACE_BYTES, "scalar '%s' of argument '%s'", place.field->name, view->name);
    else if (view)
        (void)snprintf(text, WEFT_PLACE_BYTES, "%s %" PRIu64 " of column '%s' of argument '%s'",
                       place.index_name, place.index, place.field->name, view->name);
    return view != NULL;
}

/* Of several arguments that point into the region, the nearest below the address is the likeliest. */
static bool describe_from_pointer(const weft_check_work *work, const weft_check_region *region,
                                  const void *address, char text[WEFT_PLACE_BYTES]) {
    uint32_t nearest = UINT32_MAX;
    uintptr_t distance = UINTPTR_MAX;
    for (uint32_t i = 0; work->kernel && i < work->kernel->parameter_count; i++) {
        const weft_parameter *parameter = &work->kernel->parameters()[i];
        uintptr_t pointer = 0;
        if (parameter->size >= sizeof pointer)
            memcpy(&pointer, (const char *)work->arguments + parameter->offset, sizeof pointer);
        if (pointer - region->reach_start < region->reach_bytes && (uintptr_t)address - pointer <= distance) {
            nearest = i;
            distance = (uintptr_t)address - pointer;
        }
    }
    if (nearest == UINT32_MAX)
        return false;
    const weft_parameter *parameter = &work->kernel->parameters()[nearest];
    const weft_argument_type type = type_of(work->kernel, nearest);
    const uint32_t pointee_bytes =
        type.size ? type.size : type.number % 256; /* a number's low byte is its size */
    const int64_t size = parameter->kind == WEFT_PARAMETER_POINTER ? pointee_bytes : 0;
    const int64_t offset = (int64_t)distance;
    (void)snprintf(text, WEFT_PLACE_BYTES, "%s %" PRId64 " of argument '%s'", size ? "element" : "byte",
                   size ? (offset - (offset < 0 ? size - 1 : 0)) / size : offset, parameter->name);
    return true;
}

void weft_place_describe(const weft_check_work *work, const weft_check_region *region, const void *address,
                         char text[WEFT_PLACE_BYTES]) {
    if (describe_in_table(work, address, text) || describe_from_pointer(work, region, address, text))
        return;
    const int64_t offset = (int64_t)((uintptr_t)address - (uintptr_t)region->start);
    if (*region->label)
        (void)snprintf(text, WEFT_PLACE_BYTES, "byte %" PRId64 " of the allocation '%s'", offset,
                       region->label);
    else
        (void)snprintf(text, WEFT_PLACE_BYTES, "byte %" PRId64 " of the allocation at %p", offset,
                       (void *)region->start);
}
