/* One schema of awkward types in three layouts, and ways to fill and read its tables. */
#ifndef WEFT_TESTS_TABLES_FIXTURE_H
#define WEFT_TESTS_TABLES_FIXTURE_H

#include "harness/test.h"

#include <weft/memory.h>
#include <weft/weft.h>

typedef float triple[3];
typedef struct __attribute__((aligned(32))) wide_pair {
    double first;
    int16_t second;
} wide_pair;

/* clang-format off */
#define SAMPLE(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint8_t, run) COLUMN(uint8_t, flag) COLUMN(uint64_t, id) JAGGED(uint16_t, cells) COLUMN(triple, place) \
    SCALAR(double, field) COLUMN(wide_pair, pair) JAGGED(double, weights) COLUMN(int16_t, charge)
/* clang-format on */
WEFT_TABLE(sample, SAMPLE, WEFT_SOA);
WEFT_TABLE(sample_records, SAMPLE, WEFT_AOS);
WEFT_TABLE(sample_tiles, SAMPLE, WEFT_TILED);

enum { LAYOUT_COUNT = 3, MAX_ROW_VALUES = 8 };

/* A row that follows from its id, with the given numbers of cells and weights. */
typedef struct sample_outline {
    uint64_t id;
    uint32_t cells, weights;
} sample_outline;

weft_table *sample_create(weft_queue *queue, weft_layout layout, weft_memory_kind memory, uint64_t rows,
                          uint64_t values);
void sample_add(weft_table *table, sample_outline outline);
/* Rows with the ids from 1, and id % 4 cells and id % 3 weights. */
void sample_add_many(weft_table *table, uint64_t rows);
sample_outline sample_nth(uint64_t row);

/* Reads a row of a host table through its view, and fails unless all of it follows from its id. */
sample_outline sample_read(const weft_table *table, uint64_t row);
/* Fails unless the host table holds what sample_add_many gives. */
void sample_expect_many(const weft_table *table, uint64_t rows);

weft_table_size measured(weft_queue *queue, const weft_table *table, const char *jagged);

#endif
