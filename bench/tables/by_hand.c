/* The loops that one would write for each layout on a CPU. */
#include "by_hand.h"

#include "bench.h"

#define PARAMETER(unused, name) const float *restrict name,
#define ARGUMENT(unused, name) name,
#define MEMBER(length, name) float name length;
#define PLUS_ELEMENT(row, name) +name[row]
#define PLUS_FIELD(record, name) +(record).name
#define PLUS_LANE(tile, name) +(tile).name[lane]

#define DEFINE_SUMS(width, INPUTS)                                                                    \
    typedef struct record_##width {                                                                   \
        INPUTS(MEMBER, ) float sum;                                                                   \
    } record_##width;                                                                                 \
    typedef struct tile_##width {                                                                     \
        INPUTS(MEMBER, [HAND_TILE_ROWS]) float sum[HAND_TILE_ROWS];                                   \
    } tile_##width;                                                                                   \
    BENCH_VECTORISED(void, sum_arrays_##width,                                                        \
                     (INPUTS(PARAMETER, ) float *restrict sum, size_t rows, float scale),             \
                     (INPUTS(ARGUMENT, ) sum, rows, scale)) {                                         \
        for (size_t row = 0; row < rows; row++)                                                       \
            sum[row] = scale * (INPUTS(PLUS_ELEMENT, row));                                           \
    }                                                                                                 \
    BENCH_VECTORISED(void, sum_records_##width, (record_##width * records, size_t rows, float scale), \
                     (records, rows, scale)) {                                                        \
        for (size_t row = 0; row < rows; row++)                                                       \
            records[row].sum = scale * (INPUTS(PLUS_FIELD, records[row]));                            \
    }                                                                                                 \
    BENCH_VECTORISED(void, sum_tiles_##width, (tile_##width * tiles, size_t rows, float scale),       \
                     (tiles, rows, scale)) {                                                          \
        for (size_t tile = 0; tile < rows / HAND_TILE_ROWS; tile++)                                   \
            for (int lane = 0; lane < HAND_TILE_ROWS; lane++)                                         \
                tiles[tile].sum[lane] = scale * (INPUTS(PLUS_LANE, tiles[tile]));                     \
    }

DEFINE_SUMS(3, INPUTS_3)
DEFINE_SUMS(12, INPUTS_12)

void hand_sum_on_cpu(const hand_table *table) {
    float *const *at = table->columns;
    bool is_narrow = table->column_count == 3;
    if (table->tile_rows == 0 && is_narrow)
        sum_arrays_3(at[0], at[1], at[2], table->rows, table->scale);
    else if (table->tile_rows == 0)
        sum_arrays_12(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11],
                      table->rows, table->scale);
    else if (table->tile_rows == 1 && is_narrow)
        sum_records_3((record_3 *)at[0], table->rows, table->scale);
    else if (table->tile_rows == 1)
        sum_records_12((record_12 *)at[0], table->rows, table->scale);
    else if (is_narrow)
        sum_tiles_3((tile_3 *)at[0], table->rows, table->scale);
    else
        sum_tiles_12((tile_12 *)at[0], table->rows, table->scale);
}
