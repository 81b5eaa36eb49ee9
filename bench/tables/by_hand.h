/* The arrays that one would write by hand for each layout, and the baselines that use them. */
#ifndef WEFT_BENCH_TABLES_BY_HAND_H
#define WEFT_BENCH_TABLES_BY_HAND_H

/* clang-format off */
#define INPUTS_3(EACH, with) EACH(with, a) EACH(with, b)
#define INPUTS_12(EACH, with) \
    INPUTS_3(EACH, with) EACH(with, c) EACH(with, d) EACH(with, e) EACH(with, f) EACH(with, g) EACH(with, h) \
    EACH(with, j) EACH(with, k) EACH(with, l)
/* clang-format on */

#ifndef WEFT_TARGET_OPENCL

#include <stddef.h>

enum { HAND_TILE_ROWS = 16, HAND_MAX_COLUMNS = 12 };

typedef struct hand_table {
    float *columns[HAND_MAX_COLUMNS]; /* each column's first element */
    size_t rows;                      /* a multiple of HAND_TILE_ROWS */
    int column_count;
    int tile_rows; /* 0 for SoA, 1 for AoS */
    float scale;
} hand_table;

#ifdef __cplusplus
extern "C" {
#endif

/* Each returns when the work is done. */
void hand_sum_on_cpu(const hand_table *table);
void hand_sum_on_cuda(const hand_table *table);
void hand_copy_on_cuda(void *target, const void *source, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
#endif
