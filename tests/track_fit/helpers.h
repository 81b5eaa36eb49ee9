/* What the tests of this folder share: tables on the host and on the device under test, and a comparison. */
#ifndef TRACK_TESTS_HELPERS_H
#define TRACK_TESTS_HELPERS_H

#include "track/base/tables.h"
#include "track/support.h"

#include <math.h>
#include <string.h>
#include <weft/weft.h>

static inline weft_table *host_table(const weft_schema *schema, uint64_t rows) {
    weft_table *table = NULL;
    assert_ok(track_table_create(schema, rows, &table));
    return table;
}

static inline weft_table *device_table(const weft_schema *schema, uint64_t capacity) {
    const weft_table_options options = {.size = sizeof options, .capacity = capacity};
    weft_table *table = NULL;
    assert_ok(weft_table_create(test_queue, schema, &options, &table));
    return table;
}

/* Waits for the copy. */
static inline weft_table *copy_to(weft_memory_kind memory, const weft_table *source) {
    weft_table *copy = NULL;
    assert_ok(weft_table_mirror(test_queue, source, memory, &copy));
    assert_ok(weft_queue_wait(test_queue));
    return copy;
}

static inline void destroy_tables(weft_table *const *tables, size_t count) {
    for (size_t i = 0; i < count; i++)
        weft_table_destroy(test_queue, tables[i]);
}

#define DESTROY_TABLES(...) \
    destroy_tables((weft_table *const[]){__VA_ARGS__}, TRACK_COUNT_OF(((weft_table *const[]){__VA_ARGS__})))

#endif
