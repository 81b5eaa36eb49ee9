/** Tables whose schema is known only at run time: making such a schema, and reaching its fields by name. */
#ifndef WEFT_REFLECTION_H
#define WEFT_REFLECTION_H

#include "table.h"

/**
 * Makes a schema from copies of `name` and the fields. A field of a plain number type, such as "float" or
 * "uint32_t", needs only its name, type and role. Kernels take its tables if their WEFT_TABLE has the same
 * layout and the same fields, spelled alike.
 */
WEFT_API weft_status weft_schema_create(const char *name, weft_layout layout, const weft_field *fields,
                                        uint32_t field_count, weft_schema **schema);

/** For what weft_schema_create made, once its tables are gone. Takes NULL. */
WEFT_API void weft_schema_destroy(weft_schema *schema);

/** The size of the schema's views, for weft_table_view; 0 for NULL. */
WEFT_API size_t weft_schema_view_bytes(const weft_schema *schema);

/** Where a field is, in whatever memory its table is in. It is stale once the table grows or is destroyed. */
typedef struct weft_field_memory {
    size_t size; /**< set by the caller */
    const weft_field *field;
    void *data;        /**< a scalar, the first element of a column, or a jagged column's values */
    uint64_t capacity; /**< 1, the rows, or the values */
    uint64_t tile_rows, tile_stride; /**< as in weft_column */
    uint32_t *starts, *counts;       /**< of each row of a jagged column; otherwise NULL */
} weft_field_memory;

/** Finds a field of any role by name. */
WEFT_API weft_status weft_table_locate(const weft_table *table, const char *name, weft_field_memory *place);

#endif
