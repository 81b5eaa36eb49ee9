/* Rows with inner loops, against plain loops over each row. */
#include "row_groups.kernel.c"

#include "scopes/transfer.h"

enum { LONGEST = 40 };

/* Rows of any length up to 7, a long one now and then, and a stretch of empty ones that fills whole groups.
 */
static weft_table *make_series(size_t rows) {
    const weft_table_options options = {.size = sizeof options,
                                        .memory = WEFT_MEMORY_PINNED,
                                        .capacity = rows,
                                        .value_capacity = rows * LONGEST};
    weft_table *table = NULL;
    assert_ok(weft_table_create(test_queue, &series_schema, &options, &table));
    assert_ok(weft_queue_wait(test_queue));
    uint64_t random = rows;
    for (size_t i = 0; i < rows; i++) {
        sample samples[LONGEST];
        const size_t count = i >= 60 && i < 130 ? 0 : i % 29 == 0 ? LONGEST : next_random(&random) % 8;
        for (size_t k = 0; k < count; k++) {
            const uint64_t bits = next_random(&random);
            samples[k] =
                (sample){(float)(bits % 1000), 0.3F, (int32_t)(bits / 1000 % 5) - 1, bits / 5000 % 9 == 0};
        }
        assert_ok(series_append(table, &(series_row){.start = (float)i, .turns = -1}));
        assert_ok(weft_table_append_values(table, "samples", samples, sizeof *samples, count));
    }
    return table;
}

static void expect_tally(series_view rows, size_t i, tally expected) {
    assert_memory_equal(&weft_at(rows, mean, i), &expected.mean, sizeof(float));
    assert_int_equal(weft_at(rows, turns, i), expected.turns);
}

static const size_t sizes[] = {0, 1, 15, 16, 17, 300, 777};

TEST(each_row_takes_its_own_steps_in_order) {
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        weft_table *table = make_series(sizes[size]);
        const series_view rows = series_view_of(table);
        for (int32_t first = 0; first < 3; first += 2) {
            assert_ok(WEFT_LAUNCH(test_queue, blend_all, first ? weft_blocks(2) : weft_cover(sizes[size]),
                                  .rows = rows, .first = first));
            assert_ok(weft_queue_wait(test_queue));
            for (size_t i = 0; i < sizes[size]; i++) {
                tally expected = {(float)i, 0};
                for (size_t step = first; step < weft_count(rows, samples, i); step++)
                    blend(&expected, weft_value(rows, samples, i, step));
                expect_tally(rows, i, expected);
            }
        }
        weft_table_destroy(test_queue, table);
    }
}

static tally blend_backwards(const sample *samples, size_t count) {
    tally sum = {0, 0};
    while (count-- > 0) {
        for (int repeat = 0; repeat < samples[count].repeats; repeat++) {
            blend(&sum, samples[count]);
            if (sum.turns % 3 == 0)
                break;
        }
        if (samples[count].is_last)
            break;
        sum.mean += 1;
    }
    return sum;
}

TEST(steps_nest_and_rows_stop_early) {
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        weft_table *table = make_series(sizes[size]);
        const series_view rows = series_view_of(table);
        assert_ok(WEFT_LAUNCH(test_queue, blend_nested, weft_blocks(3), .rows = rows));
        assert_ok(weft_queue_wait(test_queue));
        for (size_t i = 0; i < sizes[size]; i++)
            expect_tally(rows, i,
                         blend_backwards(weft_values(rows, samples, i), weft_count(rows, samples, i)));
        weft_table_destroy(test_queue, table);
    }
}

TEST_MAIN(cmocka_unit_test(each_row_takes_its_own_steps_in_order),
          cmocka_unit_test(steps_nest_and_rows_stop_early))
