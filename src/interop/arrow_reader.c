#include "interop/arrow_reader.h"

#include "core/error.h"
#include "core/heap.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <weft/queue.h>

/* No buffer has more slots, and below this no position times an element's size wraps. */
static const int64_t MAX_SLOTS = INT64_C(1) << 46;

void weft_arrow_explain(const weft_arrow_reader *reader, const char *format, ...) {
    char cause[WEFT_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reader->column)
        weft_error_set("column '%s' of the batch for table '%s' %s", reader->column, reader->table, cause);
    else
        weft_error_set("the batch for table '%s' %s", reader->table, cause);
}

weft_status weft_arrow_open(const weft_arrow_reader *reader, const weft_arrow_schema *schema,
                            const weft_arrow_array *array, uint64_t first, uint64_t count,
                            weft_arrow_range *range) {
    if (!schema || !array || !schema->release || !array->release)
        return weft_arrow_refuse(reader, "is missing or was released");
    if (!schema->format || array->offset < 0 || array->offset > MAX_SLOTS || array->length < 0 ||
        array->length > MAX_SLOTS)
        return weft_arrow_refuse(reader, "lacks a format, or has an impossible offset or length");
    if (first > (uint64_t)array->length || count > (uint64_t)array->length - first)
        return weft_arrow_refuse(reader, "has %" PRId64 " slots where %" PRIu64 " are needed", array->length,
                                 first + count);
    *range = (weft_arrow_range){schema, array, (uint64_t)array->offset + first, count};
    return WEFT_OK;
}

weft_status weft_arrow_expect(const weft_arrow_reader *reader, weft_arrow_range range, const char *format,
                              int64_t buffer_count, int64_t child_count) {
    if (range.schema->dictionary)
        return weft_arrow_refuse(reader, "is dictionary-encoded, where the format \"%s\" is needed", format);
    if (strcmp(range.schema->format, format) != 0)
        return weft_arrow_refuse(reader, "has the format \"%s\" where \"%s\" is needed", range.schema->format,
                                 format);
    if (range.array->n_buffers != buffer_count || !range.array->buffers ||
        range.schema->n_children != child_count || range.array->n_children != child_count ||
        (child_count > 0 && (!range.schema->children || !range.array->children)))
        return weft_arrow_refuse(reader, "lacks the buffers or children of the format \"%s\"", format);
    return WEFT_OK;
}

weft_status weft_arrow_read(const weft_arrow_reader *reader, weft_arrow_range range, int buffer,
                            uint64_t offset, void *target, size_t bytes) {
    const char *source = range.array->buffers[buffer];
    if (bytes == 0)
        return WEFT_OK;
    if (!source)
        return weft_arrow_refuse(reader, "lacks buffer %d", buffer);
    if (!reader->is_on_device) {
        memcpy(target, source + offset, bytes);
        return WEFT_OK;
    }
    WEFT_TRY(weft_copy(reader->queue, target, source + offset, bytes));
    return weft_queue_wait(reader->queue);
}

weft_status weft_arrow_read_bits(const weft_arrow_reader *reader, weft_arrow_range range, int buffer,
                                 char *flags) {
    uint64_t skipped = range.first % 8, bytes = range.count ? (skipped + range.count + 7) / 8 : 0;
    unsigned char *bits = weft_heap_allocate(bytes);
    weft_status status =
        bits ? weft_arrow_read(reader, range, buffer, range.first / 8, bits, bytes) : WEFT_ERROR_MEMORY;
    for (uint64_t index = 0; status == WEFT_OK && index < range.count; index++)
        flags[index] = (char)(bits[(skipped + index) / 8] >> (skipped + index) % 8 & 1);
    weft_heap_free(bits);
    return status;
}

/* The count of nulls may be unknown, or be of slots outside the range. */
weft_status weft_arrow_refuse_nulls(const weft_arrow_reader *reader, weft_arrow_range range,
                                    const char *is_used, uint64_t group) {
    if (range.array->null_count == 0 || (range.array->null_count < 0 && !range.array->buffers[0]))
        return WEFT_OK;
    char *is_valid = weft_heap_allocate(range.count);
    weft_status status = is_valid ? weft_arrow_read_bits(reader, range, 0, is_valid) : WEFT_ERROR_MEMORY;
    for (uint64_t index = 0; status == WEFT_OK && index < range.count; index++)
        if (!is_valid[index] && (!is_used || is_used[index / group]))
            status = weft_arrow_refuse(reader, "has a null, which a table cannot hold");
    weft_heap_free(is_valid);
    return status;
}
