/* The cost of a pooled allocation, as a part of the group "tables". */
#ifndef WEFT_BENCH_TABLES_POOL_H
#define WEFT_BENCH_TABLES_POOL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void bench_pool(void);

/* `count` times cudaMallocAsync and cudaFreeAsync, from a pool that keeps its memory, and then a wait. */
void stream_ordered_pairs(size_t bytes, size_t count);

#ifdef __cplusplus
}
#endif

#endif
