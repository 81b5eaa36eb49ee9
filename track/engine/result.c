/* An event's tables, by name. */
#include "internal.h"

#include "track/base/array.h"
#include "track/base/tables.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_table {
    const char *name;
    weft_table *table;
} named_table;

struct weft_track_result {
    named_table *tables;
    size_t count;
};

weft_status track_result_create(weft_track_result **result) {
    *result = track_allocate(1, sizeof **result);
    return *result ? WEFT_OK : WEFT_ERROR_MEMORY;
}

weft_status track_result_add(weft_track_result *result, const char *name, const weft_schema *schema,
                             uint64_t rows, weft_table **table) {
    WEFT_TRY(TRACK_APPEND(result->tables, result->count, (named_table){.name = name}));
    weft_table **added = &result->tables[result->count - 1].table;
    WEFT_TRY(track_table_create(schema, rows, added));
    *table = *added;
    return WEFT_OK;
}

void weft_track_result_destroy(weft_track_result *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->count; i++)
        weft_table_destroy(NULL, result->tables[i].table);
    free(result->tables);
    free(result);
}

weft_table *weft_track_result_table(const weft_track_result *result, const char *name) {
    for (size_t i = 0; result && name && i < result->count; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            return result->tables[i].table;
    return NULL;
}

const char *weft_track_result_name(const weft_track_result *result, size_t index) {
    return result && index < result->count ? result->tables[index].name : NULL;
}
