/* A table's copy in other memory. */
#include "table/table.h"

#include "core/error.h"

#include <weft/queue.h>

weft_status weft_table_mirror(weft_queue *queue, const weft_table *source, weft_memory_kind memory,
                              weft_table **mirror) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(source);
    WEFT_REQUIRE(mirror);
    uint64_t value_capacities[WEFT_MAX_JAGGED];
    weft_table_value_capacities(source, value_capacities);
    const weft_table_options options = {.size = sizeof options,
                                        .memory = memory,
                                        .capacity = source->capacity,
                                        .value_capacities = value_capacities};
    weft_table *made = NULL;
    WEFT_TRY(weft_table_create(queue, &source->schema, &options, &made));
    const weft_status status = weft_table_copy(queue, made, source);
    if (status == WEFT_OK)
        *mirror = made;
    else
        weft_table_destroy(queue, made);
    return status;
}
