#include "interop/arrow_types.h"

#include "core/error.h"
#include "core/heap.h"

#include <ctype.h>
#include <string.h>

/* A scalar is its bytes in hexadecimal: exact for any type, and still text, which Parquet needs. */
static const char KEY_PREFIX[] = "weft.scalar.", DIGITS[] = "0123456789abcdef";
enum { PREFIX_LENGTH = sizeof KEY_PREFIX - 1 };

void weft_arrow_leaf_format(const weft_field *field, char format[WEFT_ARROW_FORMAT_BYTES]) {
    static const char *const letters[] = {[WEFT_NUMBER_SIGNED] = "csil",
                                          [WEFT_NUMBER_UNSIGNED] = "CSIL",
                                          [WEFT_NUMBER_FLOAT] = "?efg",
                                          [WEFT_NUMBER_BOOL] = "b???"};
    if (field->number_kind == WEFT_NUMBER_NONE)
        snprintf(format, WEFT_ARROW_FORMAT_BYTES, "w:%u", field->size);
    else
        snprintf(format, WEFT_ARROW_FORMAT_BYTES, "%c",
                 letters[field->number_kind][__builtin_ctz(field->number_size)]);
}

void weft_arrow_array_format(const weft_field *field, char format[WEFT_ARROW_FORMAT_BYTES]) {
    snprintf(format, WEFT_ARROW_FORMAT_BYTES, "+w:%u", weft_field_length(field));
}

static char *put_length(char *place, size_t length) {
    int32_t word = (int32_t)length;
    return mempcpy(place, &word, sizeof word);
}

char *weft_arrow_write_scalars(const weft_table *table, const char *head) {
    const weft_field *fields = table->schema.fields;
    size_t bytes = sizeof(int32_t), count = 0;
    for (uint32_t index = 0; index < table->schema.field_count; index++) {
        if (fields[index].role == WEFT_FIELD_SCALAR) {
            bytes += 2 * sizeof(int32_t) + PREFIX_LENGTH + strlen(fields[index].name) +
                     2 * (size_t)fields[index].size;
            count++;
        }
    }
    char *metadata = weft_heap_allocate(bytes);
    if (!metadata)
        return NULL;
    char *place = put_length(metadata, count);
    for (uint32_t index = 0; index < table->schema.field_count; index++) {
        if (fields[index].role != WEFT_FIELD_SCALAR)
            continue;
        size_t length = strlen(fields[index].name);
        place = mempcpy(put_length(place, PREFIX_LENGTH + length), KEY_PREFIX, PREFIX_LENGTH);
        place = put_length(mempcpy(place, fields[index].name, length), 2 * (size_t)fields[index].size);
        const unsigned char *value = (const unsigned char *)head + table->places[index].offset;
        for (uint32_t byte = 0; byte < fields[index].size; byte++) {
            *place++ = DIGITS[value[byte] / 16];
            *place++ = DIGITS[value[byte] % 16];
        }
    }
    return metadata;
}

typedef struct counted_text {
    const char *start;
    int32_t length;
} counted_text;

static bool take_text(const char **place, counted_text *text) {
    memcpy(&text->length, *place, sizeof text->length);
    if (text->length < 0)
        return false;
    text->start = *place + sizeof text->length;
    *place = text->start + text->length;
    return true;
}

static bool is_key_of(counted_text key, const weft_field *field) {
    size_t length = strlen(field->name);
    return field->role == WEFT_FIELD_SCALAR && (size_t)key.length == PREFIX_LENGTH + length &&
           memcmp(key.start, KEY_PREFIX, PREFIX_LENGTH) == 0 &&
           memcmp(key.start + PREFIX_LENGTH, field->name, length) == 0;
}

static bool decode(counted_text text, unsigned char *value, uint32_t size) {
    if ((uint32_t)text.length != 2 * size)
        return false;
    for (int32_t index = 0; index < text.length; index++) {
        const char *digit = memchr(DIGITS, tolower((unsigned char)text.start[index]), sizeof DIGITS - 1);
        if (!digit)
            return false;
        value[index / 2] = (unsigned char)(value[index / 2] << 4 | (digit - DIGITS));
    }
    return true;
}

weft_status weft_arrow_read_scalars(weft_table *table, const char *metadata) {
    if (!metadata)
        return WEFT_OK;
    int32_t pairs = 0;
    memcpy(&pairs, metadata, sizeof pairs);
    for (const char *place = metadata + sizeof pairs; pairs > 0; pairs--) {
        counted_text key, value;
        if (!take_text(&place, &key) || !take_text(&place, &value))
            return weft_fail(WEFT_ERROR_ARGUMENT, "the metadata for table '%s' has a negative length",
                             table->schema.name);
        for (uint32_t index = 0; index < table->schema.field_count; index++) {
            const weft_field *field = &table->schema.fields[index];
            if (is_key_of(key, field) &&
                !decode(value, (unsigned char *)table->base + table->places[index].offset, field->size))
                return weft_fail(WEFT_ERROR_ARGUMENT,
                                 "scalar '%s' of table '%s' needs %u bytes in hexadecimal", field->name,
                                 table->schema.name, field->size);
        }
    }
    return WEFT_OK;
}
