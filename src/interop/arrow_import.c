/* An Arrow batch into a table. It is gathered in a table of its own first, so a bad batch changes nothing. */
#include <weft/arrow.h>

#include "core/backend.h"
#include "core/heap.h"
#include "interop/arrow_reader.h"
#include "interop/arrow_types.h"

#include <inttypes.h>
#include <string.h>

/* Where the rows of a list or a list view lie among its values. */
typedef struct list_rows {
    int64_t *starts, *counts;
    uint64_t total;
    uint64_t first, end; /* of all the values that rows use */
    bool is_packed;      /* each row follows the previous one */
} list_rows;

typedef struct importer {
    weft_arrow_reader reader;
    weft_arrow_range batch;
    list_rows lists[WEFT_MAX_JAGGED];
    weft_table *gathered;
} importer;

static weft_status open_column(importer *work, const weft_field *field, weft_arrow_range *range) {
    const weft_arrow_schema *batch = work->batch.schema;
    work->reader.column = field->name;
    int64_t found = -1;
    for (int64_t index = 0; index < batch->n_children; index++) {
        if (!batch->children[index] || !batch->children[index]->name ||
            strcmp(batch->children[index]->name, field->name) != 0)
            continue;
        if (found >= 0)
            return weft_arrow_refuse(&work->reader, "is there twice");
        found = index;
    }
    if (found < 0)
        return weft_arrow_refuse(&work->reader, "is missing");
    return weft_arrow_open(&work->reader, batch->children[found], work->batch.array->children[found],
                           work->batch.first, work->batch.count, range);
}

static weft_status read_elements(const weft_arrow_reader *reader, weft_arrow_range range,
                                 const weft_field *field, const char *is_used, char *target) {
    char format[WEFT_ARROW_FORMAT_BYTES];
    uint64_t length = weft_field_length(field), size = field->size / length;
    if (length > 1) {
        weft_arrow_array_format(field, format);
        WEFT_TRY(weft_arrow_expect(reader, range, format, 1, 1));
        WEFT_TRY(weft_arrow_refuse_nulls(reader, range, is_used, 1));
        WEFT_TRY(weft_arrow_open(reader, range.schema->children[0], range.array->children[0],
                                 range.first * length, range.count * length, &range));
    }
    weft_arrow_leaf_format(field, format);
    WEFT_TRY(weft_arrow_expect(reader, range, format, 2, 0));
    WEFT_TRY(weft_arrow_refuse_nulls(reader, range, is_used, length));
    if (field->number_kind == WEFT_NUMBER_BOOL)
        return weft_arrow_read_bits(reader, range, 1, target);
    return weft_arrow_read(reader, range, 1, range.first * size, target, range.count * size);
}

/* Reads integers of 32 or 64 bits; narrow ones are widened in place, from the back. */
static weft_status read_integers(const weft_arrow_reader *reader, weft_arrow_range range, int buffer,
                                 uint64_t count, bool are_wide, int64_t *target) {
    size_t size = are_wide ? sizeof(int64_t) : sizeof(int32_t);
    WEFT_TRY(weft_arrow_read(reader, range, buffer, range.first * size, target, count * size));
    for (uint64_t index = count; !are_wide && index-- > 0;) {
        int32_t narrow = 0;
        memcpy(&narrow, (const char *)target + index * size, sizeof narrow);
        target[index] = narrow;
    }
    return WEFT_OK;
}

static weft_status survey_rows(const weft_arrow_reader *reader, uint64_t rows, bool is_view,
                               list_rows *list) {
    list->is_packed = true;
    for (uint64_t row = 0; row < rows; row++) {
        int64_t start = list->starts[row];
        if (!is_view)
            list->counts[row] =
                start >= 0 && list->starts[row + 1] >= start ? list->starts[row + 1] - start : -1;
        if (start < 0 || list->counts[row] < 0)
            return weft_arrow_refuse(reader, "has a negative offset or size in row %" PRIu64, row);
        uint64_t count = (uint64_t)list->counts[row], end = (uint64_t)start + count;
        if (count > WEFT_MAX_JAGGED_VALUES - list->total)
            return weft_arrow_refuse(reader, "has more than %d values", WEFT_MAX_JAGGED_VALUES);
        if (count == 0)
            continue;
        list->is_packed &= list->total == 0 || (uint64_t)start == list->end;
        list->first = list->total == 0 ? (uint64_t)start : weft_detail_smaller(list->first, (uint64_t)start);
        list->end = end > list->end ? end : list->end;
        list->total += count;
    }
    return WEFT_OK;
}

static weft_status read_list_rows(importer *work, const weft_field *field, list_rows *list) {
    const weft_arrow_reader *reader = &work->reader;
    weft_arrow_range range;
    WEFT_TRY(open_column(work, field, &range));
    const char *format = range.schema->format;
    bool is_view = strcmp(format, "+vl") == 0 || strcmp(format, "+vL") == 0;
    bool is_wide = strcmp(format, "+L") == 0 || strcmp(format, "+vL") == 0;
    WEFT_TRY(weft_arrow_expect(reader, range, is_view || is_wide ? format : "+l", is_view ? 3 : 2, 1));
    WEFT_TRY(weft_arrow_refuse_nulls(reader, range, NULL, 1));
    list->starts = weft_heap_allocate_array(2 * range.count + 1, sizeof(int64_t));
    if (!list->starts)
        return WEFT_ERROR_MEMORY;
    list->counts = list->starts + range.count + 1;
    WEFT_TRY(
        read_integers(reader, range, 1, range.count + (!is_view && range.count > 0), is_wide, list->starts));
    if (is_view)
        WEFT_TRY(read_integers(reader, range, 2, range.count, is_wide, list->counts));
    return survey_rows(reader, range.count, is_view, list);
}

/* Reads all the values between the rows' first and last, and picks out each row's. */
static weft_status gather_scattered(const importer *work, weft_arrow_range values, const list_rows *list,
                                    weft_jagged jagged) {
    uint64_t size = jagged.field->size, rows = work->batch.count;
    char *all = weft_heap_allocate_array(values.count, size + 1);
    if (!all)
        return WEFT_ERROR_MEMORY;
    char *is_used = all + values.count * size;
    for (uint64_t row = 0; row < rows; row++)
        if (jagged.counts[row] != 0)
            memset(is_used + ((uint64_t)list->starts[row] - list->first), 1, jagged.counts[row]);
    weft_status status = read_elements(&work->reader, values, jagged.field, is_used, all);
    for (uint64_t row = 0; status == WEFT_OK && row < rows; row++)
        if (jagged.counts[row] != 0)
            memcpy(jagged.values + jagged.starts[row] * size,
                   all + ((uint64_t)list->starts[row] - list->first) * size, jagged.counts[row] * size);
    weft_heap_free(all);
    return status;
}

static weft_status gather_list(const importer *work, weft_arrow_range range, weft_jagged jagged) {
    const list_rows *list = &work->lists[jagged.index];
    weft_arrow_range values;
    WEFT_TRY(weft_arrow_open(&work->reader, range.schema->children[0], range.array->children[0], list->first,
                             list->end - list->first, &values));
    for (uint64_t row = 0; row < range.count; row++) {
        jagged.starts[row] = (uint32_t)jagged.header->count;
        jagged.counts[row] = (uint32_t)list->counts[row];
        jagged.header->count += jagged.counts[row];
    }
    return list->is_packed ? read_elements(&work->reader, values, jagged.field, NULL, jagged.values)
                           : gather_scattered(work, values, list, jagged);
}

static weft_status gather(importer *work) {
    weft_table *table = work->gathered;
    WEFT_TRY(weft_table_clear_now(table));
    weft_table_header_of(table)->count = work->batch.count;
    for (uint32_t index = 0; index < table->schema.field_count; index++) {
        const weft_field *field = &table->schema.fields[index];
        if (field->role == WEFT_FIELD_SCALAR)
            continue;
        weft_arrow_range range;
        WEFT_TRY(open_column(work, field, &range));
        WEFT_TRY(field->role == WEFT_FIELD_JAGGED ? gather_list(work, range, weft_table_jagged(table, index))
                                                  : read_elements(&work->reader, range, field, NULL,
                                                                  table->base + table->places[index].offset));
    }
    return weft_arrow_read_scalars(table, work->batch.schema->metadata);
}

static weft_status import_batch(importer *work, weft_table *table) {
    weft_queue *queue = work->reader.queue;
    uint64_t totals[WEFT_MAX_JAGGED] = {0};
    for (uint32_t index = 0; index < table->schema.field_count; index++) {
        if (table->schema.fields[index].role != WEFT_FIELD_JAGGED)
            continue;
        list_rows *list = &work->lists[table->places[index].jagged_index];
        WEFT_TRY(read_list_rows(work, &table->schema.fields[index], list));
        totals[table->places[index].jagged_index] = list->total;
    }
    weft_schema schema = table->schema;
    schema.layout = WEFT_SOA;
    weft_memory_kind memory = weft_table_is_in_host_memory(table) ? WEFT_MEMORY_HOST : WEFT_MEMORY_PINNED;
    WEFT_TRY(weft_table_allocate(NULL, weft_default_pool(queue->device, memory), &schema, work->batch.count,
                                 totals, &work->gathered));
    WEFT_TRY(gather(work));
    WEFT_TRY(weft_table_grow(queue, table, work->batch.count, totals));
    WEFT_TRY(weft_queue_wait(queue));
    return weft_table_copy_and_wait(queue, table, work->gathered);
}

static weft_status import_from(weft_queue *queue, weft_table *table, const weft_arrow_schema *schema,
                               const weft_arrow_array *array, bool is_on_device) {
    WEFT_TRY(weft_table_require_queue(queue, table));
    WEFT_TRY(weft_queue_wait(queue));
    importer work = {.reader = {queue, is_on_device, table->schema.name, NULL}};
    WEFT_TRY(weft_arrow_open(&work.reader, schema, array, 0, (uint64_t)array->length, &work.batch));
    WEFT_TRY(weft_arrow_expect(&work.reader, work.batch, "+s", 1, schema->n_children));
    WEFT_TRY(weft_arrow_refuse_nulls(&work.reader, work.batch, NULL, 1));
    weft_status status = import_batch(&work, table);
    weft_table_destroy(queue, work.gathered);
    for (uint32_t index = 0; index < table->jagged_count; index++)
        weft_heap_free(work.lists[index].starts);
    return status;
}

weft_status weft_arrow_import(weft_queue *queue, weft_table *table, const struct ArrowSchema *schema,
                              const struct ArrowArray *array) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(table);
    WEFT_REQUIRE(schema);
    WEFT_REQUIRE(array);
    return import_from(queue, table, schema, array, false);
}

weft_status weft_arrow_import_device(weft_queue *queue, weft_table *table, const struct ArrowSchema *schema,
                                     const struct ArrowDeviceArray *array) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(table);
    WEFT_REQUIRE(schema);
    WEFT_REQUIRE(array);
    WEFT_REQUIRE(array->array.release);
    bool is_on_device = false;
    WEFT_TRY(weft_import_check_device(queue, array->device_type, array->device_id, &is_on_device));
    WEFT_TRY(weft_import_wait(queue, array->device_type, array->sync_event));
    return import_from(queue, table, schema, &array->array, is_on_device);
}
