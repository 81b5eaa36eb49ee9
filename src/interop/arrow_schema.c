/* A table's schema as Arrow's. Each node owns its children, so a consumer may move any of them out. */
#include "interop/arrow_schema.h"

#include "core/heap.h"
#include "interop/arrow_types.h"

#include <string.h>

typedef struct schema_storage {
    char format[WEFT_ARROW_FORMAT_BYTES];
    char *metadata;
    weft_arrow_schema children[]; /* then a pointer to each, then the name */
} schema_storage;

static void release_schema(weft_arrow_schema *schema) {
    schema_storage *storage = schema->private_data;
    for (int64_t index = 0; index < schema->n_children; index++)
        if (storage->children[index].release)
            storage->children[index].release(&storage->children[index]);
    weft_heap_free(storage->metadata);
    weft_heap_free(storage);
    schema->release = NULL;
}

static weft_status make_node(weft_arrow_schema *schema, const char *format, const char *name,
                             uint32_t child_count) {
    size_t name_bytes = strlen(name) + 1;
    schema_storage *storage =
        weft_heap_allocate(sizeof *storage + child_count * (sizeof *schema + sizeof(void *)) + name_bytes);
    if (!storage)
        return WEFT_ERROR_MEMORY;
    weft_arrow_schema **children = (weft_arrow_schema **)(storage->children + child_count);
    for (uint32_t index = 0; index < child_count; index++)
        children[index] = &storage->children[index];
    snprintf(storage->format, sizeof storage->format, "%s", format);
    *schema = (weft_arrow_schema){.format = storage->format,
                                  .name = memcpy((void *)(children + child_count), name, name_bytes),
                                  .n_children = child_count,
                                  .children = children,
                                  .release = release_schema,
                                  .private_data = storage};
    return WEFT_OK;
}

static weft_status describe_field(weft_arrow_schema *schema, const weft_field *field, bool packs_lists) {
    const char *name = field->name;
    char format[WEFT_ARROW_FORMAT_BYTES];
    if (field->role == WEFT_FIELD_JAGGED) {
        WEFT_TRY(make_node(schema, packs_lists ? "+l" : "+vl", name, 1));
        schema = schema->children[0];
        name = "item";
    }
    if (weft_field_length(field) > 1) {
        weft_arrow_array_format(field, format);
        WEFT_TRY(make_node(schema, format, name, 1));
        schema = schema->children[0];
        name = "item";
    }
    weft_arrow_leaf_format(field, format);
    return make_node(schema, format, name, 0);
}

weft_status weft_arrow_describe(const weft_table *table, const char *head, bool packs_lists,
                                weft_arrow_schema *schema) {
    uint32_t child_count = table->column_count + table->jagged_count;
    WEFT_TRY(make_node(schema, "+s", table->schema.name, child_count));
    weft_status status = WEFT_OK;
    if (child_count < table->schema.field_count) {
        schema_storage *storage = schema->private_data;
        schema->metadata = storage->metadata = weft_arrow_write_scalars(table, head);
        status = storage->metadata ? WEFT_OK : WEFT_ERROR_MEMORY;
    }
    weft_arrow_schema **child = schema->children;
    for (uint32_t index = 0; status == WEFT_OK && index < table->schema.field_count; index++)
        if (table->schema.fields[index].role != WEFT_FIELD_SCALAR)
            status = describe_field(*child++, &table->schema.fields[index], packs_lists);
    if (status != WEFT_OK)
        release_schema(schema);
    return status;
}
