#include "fixture.h"

weft_table *sample_create(weft_queue *queue, weft_layout layout, weft_memory_kind memory, uint64_t rows,
                          uint64_t values) {
    const weft_schema *schemas[] = {&sample_schema, &sample_records_schema, &sample_tiles_schema};
    weft_table_options options = {
        .size = sizeof options, .memory = memory, .capacity = rows, .value_capacity = values};
    weft_table *table = NULL;
    assert_ok(weft_table_create(queue, schemas[layout - WEFT_SOA], &options, &table));
    return table;
}

static sample_row row_for(uint64_t id) {
    return (sample_row){.flag = (uint8_t)(id * 7),
                        .id = id,
                        .place = {(float)id, 2.0F * (float)id, -(float)id},
                        .pair = {0.5 * (double)id, (int16_t)(id % 1000)},
                        .charge = (int16_t) - (int)(id % 999)};
}

static uint16_t cell_for(uint64_t id, uint64_t position) {
    return (uint16_t)(id * 11 + position);
}

static double weight_for(uint64_t id, uint64_t position) {
    return (double)id + 0.125 * (double)position;
}

void sample_add(weft_table *table, sample_outline outline) {
    sample_row row = row_for(outline.id);
    assert_ok(sample_append(table, &row));
    uint16_t cells[MAX_ROW_VALUES];
    double weights[MAX_ROW_VALUES];
    for (uint64_t position = 0; position < MAX_ROW_VALUES; position++) {
        cells[position] = cell_for(outline.id, position);
        weights[position] = weight_for(outline.id, position);
    }
    assert_ok(weft_table_append_values(table, "cells", cells, sizeof *cells, outline.cells));
    assert_ok(weft_table_append_values(table, "weights", weights, sizeof *weights, outline.weights));
}

sample_outline sample_nth(uint64_t row) {
    return (sample_outline){row + 1, (row + 1) % 4, (row + 1) % 3};
}

void sample_add_many(weft_table *table, uint64_t rows) {
    for (uint64_t row = 0; row < rows; row++)
        sample_add(table, sample_nth(row));
}

typedef struct seen_row {
    sample_row columns;
    const uint16_t *cells;
    const double *weights;
    sample_outline outline;
} seen_row;

#define DEFINE_SEE(name)                                                                   \
    static seen_row see_##name(const weft_table *table, uint64_t row) {                    \
        name##_const_view view = name##_const_view_of(table);                              \
        assert_true(row < weft_rows(view));                                                \
        const float *place = weft_at(view, place, row);                                    \
        return (seen_row){{weft_at(view, flag, row),                                       \
                           weft_at(view, id, row),                                         \
                           {place[0], place[1], place[2]},                                 \
                           weft_at(view, pair, row),                                       \
                           weft_at(view, charge, row)},                                    \
                          weft_values(view, cells, row),                                   \
                          weft_values(view, weights, row),                                 \
                          {weft_at(view, id, row), (uint32_t)weft_count(view, cells, row), \
                           (uint32_t)weft_count(view, weights, row)}};                     \
    }
DEFINE_SEE(sample)
DEFINE_SEE(sample_records)
DEFINE_SEE(sample_tiles)

static bool same_columns(const sample_row *left, const sample_row *right) {
    return left->flag == right->flag && left->place[0] == right->place[0] &&
           left->place[1] == right->place[1] && left->place[2] == right->place[2] &&
           left->pair.first == right->pair.first && left->pair.second == right->pair.second &&
           left->charge == right->charge;
}

sample_outline sample_read(const weft_table *table, uint64_t row) {
    uint32_t layout = weft_table_schema(table)->layout;
    seen_row seen = layout == WEFT_SOA   ? see_sample(table, row)
                    : layout == WEFT_AOS ? see_sample_records(table, row)
                                         : see_sample_tiles(table, row);
    sample_row expected = row_for(seen.outline.id);
    assert_true(same_columns(&seen.columns, &expected));
    for (uint64_t position = 0; position < seen.outline.cells; position++)
        assert_int_equal(seen.cells[position], cell_for(seen.outline.id, position));
    for (uint64_t position = 0; position < seen.outline.weights; position++)
        assert_true(seen.weights[position] == weight_for(seen.outline.id, position));
    return seen.outline;
}

void sample_expect_many(const weft_table *table, uint64_t rows) {
    assert_int_equal(measured(NULL, table, NULL).count, rows);
    for (uint64_t row = 0; row < rows; row++) {
        sample_outline seen = sample_read(table, row), expected = sample_nth(row);
        assert_memory_equal(&seen, &expected, sizeof seen);
    }
}

weft_table_size measured(weft_queue *queue, const weft_table *table, const char *jagged) {
    weft_table_size size = {0};
    assert_ok(weft_table_measure(queue, table, jagged, &size));
    return size;
}
