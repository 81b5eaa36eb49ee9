#ifndef WEFT_BENCH_TABLES_CASES_H
#define WEFT_BENCH_TABLES_CASES_H

#include "bench.h"

#include <weft/weft.h>

weft_table *bench_table(const weft_schema *schema, weft_memory_kind memory, uint64_t rows, uint64_t values);

void bench_table_views(void);
void bench_table_copies(void);

#endif
