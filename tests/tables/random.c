/* Seeded sequences of operations on tables of all layouts, kinds of memory and devices, against a plain
 * model. */
#include "fixture.h"

#include <string.h>

enum { SEEDS = 6, STEPS = 120, TABLES = 4, MAX_ROWS = 400, JAGGED_COUNT = 2 };

static const char *const JAGGED_NAMES[JAGGED_COUNT] = {"cells", "weights"};

typedef struct model_row {
    uint64_t id;
    uint32_t counts[JAGGED_COUNT];
    uint64_t ends[JAGGED_COUNT]; /* the capacity that its values need */
} model_row;

typedef struct model_amount {
    uint64_t size, demand;
} model_amount;

typedef struct model {
    model_row rows[MAX_ROWS];
    model_amount row_amount, values[JAGGED_COUNT];
    bool lost_values;
} model;

typedef struct subject {
    weft_table *table;
    weft_queue *queue; /* of its device */
    bool on_host;
    model model;
} subject;

static uint64_t random_state;
static weft_queue *serial_queue;

static uint64_t random_below(uint64_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (random_state >> 33) % limit;
}

static void replace(subject *chosen) {
    weft_table_destroy(chosen->queue, chosen->table);
    weft_memory_kind memory = (weft_memory_kind)random_below(3);
    chosen->queue = random_below(4) == 0 ? serial_queue : test_queue;
    chosen->on_host = memory != WEFT_MEMORY_DEVICE;
    weft_layout layout = (weft_layout)(WEFT_SOA + random_below(LAYOUT_COUNT));
    uint64_t rows = random_below(4) * 33;
    chosen->table = sample_create(chosen->queue, layout, memory, rows, random_below(3) * 150);
    memset(&chosen->model, 0, sizeof chosen->model);
}

static void append_rows(subject *chosen) {
    model *plain = &chosen->model;
    for (uint64_t left = random_below(40); left > 0 && plain->row_amount.size < MAX_ROWS; left--) {
        model_row *row = &plain->rows[plain->row_amount.size++];
        plain->row_amount.demand++;
        row->id = random_below(100000);
        for (int jagged = 0; jagged < JAGGED_COUNT; jagged++) {
            row->counts[jagged] = (uint32_t)random_below(MAX_ROW_VALUES);
            plain->values[jagged].size += row->counts[jagged];
            plain->values[jagged].demand += row->counts[jagged];
            row->ends[jagged] = plain->values[jagged].size;
        }
        sample_add(chosen->table, (sample_outline){row->id, row->counts[0], row->counts[1]});
    }
}

static void resize(subject *chosen) {
    model *plain = &chosen->model;
    uint64_t rows = random_below(4) * random_below(MAX_ROWS / 8);
    assert_ok(weft_table_resize(chosen->table, rows));
    for (uint64_t row = plain->row_amount.size; row < rows; row++)
        plain->rows[row] = (model_row){0};
    plain->row_amount = (model_amount){rows, rows};
    if (rows == 0)
        memset(plain, 0, sizeof *plain);
}

static void copy(subject *target, const subject *source) {
    assert_ok(weft_table_copy(test_queue, target->table, source->table));
    if (target == source)
        return;
    assert_ok(weft_queue_wait(test_queue));
    model *plain = &target->model;
    *plain = source->model;
    if (plain->row_amount.size > weft_table_capacity(target->table))
        plain->row_amount.size = weft_table_capacity(target->table);
    for (int jagged = 0; jagged < JAGGED_COUNT; jagged++) {
        uint64_t capacity = measured(target->queue, target->table, JAGGED_NAMES[jagged]).capacity;
        if (plain->values[jagged].size <= capacity)
            continue;
        plain->values[jagged].size = capacity;
        plain->lost_values = true;
        for (model_row *row = plain->rows; row < plain->rows + plain->row_amount.size; row++)
            if (row->ends[jagged] > capacity)
                row->counts[jagged] = 0;
    }
}

static void step(subject *chosen, const subject *other) {
    uint64_t action = random_below(12);
    if (action == 0) {
        replace(chosen);
    } else if (action == 1) {
        assert_ok(weft_table_clear(chosen->queue, chosen->table));
        memset(&chosen->model, 0, sizeof chosen->model);
    } else if (action == 2) {
        assert_ok(weft_table_reserve(chosen->queue, chosen->table, random_below(200)));
        assert_ok(weft_table_reserve_values(chosen->queue, chosen->table, "cells", random_below(600)));
    } else if (action == 3) {
        assert_ok(weft_table_grow_to_demand(chosen->queue, chosen->table, NULL));
        assert_true(weft_table_capacity(chosen->table) >= chosen->model.row_amount.demand);
    } else if (action == 4 && chosen->on_host) {
        resize(chosen);
    } else if (action < 9 && chosen->on_host) {
        append_rows(chosen);
    } else {
        copy(chosen, other);
    }
}

static void expect_amount(weft_table_size size, model_amount amount) {
    assert_int_equal(size.count, amount.size);
    assert_int_equal(size.demand, amount.demand);
}

static void expect_model(const subject *chosen) {
    const model *plain = &chosen->model;
    weft_table_size rows = measured(chosen->queue, chosen->table, NULL);
    expect_amount(rows, plain->row_amount);
    assert_int_equal(rows.overflowed,
                     plain->lost_values || plain->row_amount.demand > plain->row_amount.size);
    uint64_t values = plain->values[0].size + plain->values[1].size;
    weft_table *seen = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, MAX_ROWS, values);
    assert_ok(weft_table_copy(test_queue, seen, chosen->table));
    for (int jagged = 0; jagged < JAGGED_COUNT; jagged++)
        expect_amount(measured(test_queue, seen, JAGGED_NAMES[jagged]), plain->values[jagged]);
    for (uint64_t row = 0; row < rows.count; row++) {
        sample_outline outline = sample_read(seen, row);
        assert_int_equal(outline.id, plain->rows[row].id);
        assert_int_equal(outline.cells, plain->rows[row].counts[0]);
        assert_int_equal(outline.weights, plain->rows[row].counts[1]);
    }
    weft_table_destroy(test_queue, seen);
}

TEST(random_operations_match_a_plain_model) {
    static subject subjects[TABLES];
    weft_device *serial = NULL;
    assert_ok(weft_device_open("serial", &serial));
    assert_ok(weft_queue_create(serial, NULL, &serial_queue));
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        random_state = seed;
        for (int index = 0; index < TABLES; index++)
            replace(&subjects[index]);
        for (int done = 0; done < STEPS; done++) {
            subject *chosen = &subjects[random_below(TABLES)];
            step(chosen, &subjects[random_below(TABLES)]);
            expect_model(chosen);
        }
    }
    for (int index = 0; index < TABLES; index++)
        weft_table_destroy(subjects[index].queue, subjects[index].table);
    weft_queue_destroy(serial_queue);
    weft_device_close(serial);
}

TEST_MAIN(cmocka_unit_test(random_operations_match_a_plain_model))
