#include "cases.h"
#include "pool.h"

weft_table *bench_table(const weft_schema *schema, weft_memory_kind memory, uint64_t rows, uint64_t values) {
    weft_table_options options = {
        .size = sizeof options, .memory = memory, .capacity = rows, .value_capacity = values};
    weft_table *table = NULL;
    BENCH_OK(weft_table_create(bench_queue, schema, &options, &table));
    return table;
}

BENCH_GROUP(tables, "views against hand-written arrays, and copies of tables against raw copies") {
    bench_table_views();
    bench_table_copies();
    bench_pool();
}
