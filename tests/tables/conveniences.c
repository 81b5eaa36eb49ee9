/* The calls that stand for several steps of host code. */
#include "fixture.h"

#include <string.h>

static const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED, WEFT_MEMORY_HOST};

static weft_table *fetch(const weft_table *table) {
    weft_table *on_host;
    assert_ok(weft_table_mirror(test_queue, table, WEFT_MEMORY_HOST, &on_host));
    assert_ok(weft_queue_wait(test_queue));
    return on_host;
}

TEST(arrays_go_to_the_device_and_back_by_type_and_count) {
    const wide_pair sent[3] = {{1, 2}, {3, 4}, {5, 6}};
    wide_pair *uploaded, *copy, received[3] = {{0}};
    assert_ok(WEFT_UPLOAD(test_queue, &uploaded, sent, 3));
    assert_ok(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_DEVICE, &copy, 3));
    assert_ok(weft_copy(test_queue, copy, uploaded, sizeof sent));
    assert_ok(WEFT_DOWNLOAD(test_queue, received, copy + 1, 2));
    assert_true(received[0].first == 3 && received[1].second == 6 && received[2].first == 0);
    assert_ok(weft_free(test_queue, uploaded));
    assert_ok(weft_free(test_queue, copy));

    assert_ok(WEFT_UPLOAD(test_queue, &uploaded, sent, 0));
    assert_null(uploaded);
    assert_fails(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_DEVICE, &copy, UINT64_MAX / 32 + 2), WEFT_ERROR_RANGE,
                 "elements");
    assert_fails(WEFT_DOWNLOAD(test_queue, received, uploaded, UINT64_MAX / 32 + 2), WEFT_ERROR_RANGE,
                 "elements");
}

TEST(a_mirror_has_the_rows_and_the_capacities_of_its_source) {
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        weft_table *source = sample_create(test_queue, WEFT_TILED, WEFT_MEMORY_HOST, 0, 0), *mirror;
        sample_add_many(source, 300);
        assert_ok(weft_table_mirror(test_queue, source, kinds[k], &mirror));
        weft_table *back = fetch(mirror);
        sample_expect_many(back, 300);
        assert_int_equal(weft_table_bytes(back), weft_table_bytes(source));
        assert_fails(weft_table_mirror(test_queue, source, (weft_memory_kind)9, &mirror), WEFT_ERROR_ARGUMENT,
                     "");
        weft_table_destroy(test_queue, back);
        weft_table_destroy(test_queue, mirror);
        weft_table_destroy(test_queue, source);
    }
}

static void expect_weights(const weft_table *table, const uint32_t *offsets, uint64_t rows,
                           const double *values) {
    weft_table *on_host = fetch(table);
    const sample_view view = sample_view_of(on_host);
    assert_int_equal(weft_rows(view), rows);
    assert_false(weft_overflowed(view));
    for (uint64_t row = 0; row < rows; row++) {
        assert_int_equal(weft_count(view, cells, row), 0);
        assert_int_equal(weft_count(view, weights, row), offsets[row + 1] - offsets[row]);
        assert_memory_equal(weft_values(view, weights, row), values + offsets[row],
                            weft_count(view, weights, row) * sizeof *values);
    }
    weft_table_destroy(test_queue, on_host);
}

TEST(offsets_and_values_replace_a_jagged_column) {
    const uint32_t offsets[] = {1, 3, 3, 6, 7}, falling[] = {0, 2, 1};
    const double values[] = {0, 1, 2, 3, 4, 5, 6};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        weft_table *table = sample_create(test_queue, WEFT_SOA, kinds[k], 1, 1);
        const uint64_t firsts[] = {0, 2, 0, 1}, rows[] = {4, 2, 0, 1};
        for (size_t turn = 0; turn < sizeof rows / sizeof *rows; turn++) {
            assert_ok(weft_table_set_jagged(test_queue, table, "weights", offsets + firsts[turn], rows[turn],
                                            values, sizeof *values));
            expect_weights(table, offsets + firsts[turn], rows[turn], values);
        }
        assert_fails(weft_table_set_jagged(test_queue, table, "weights", falling, 2, values, sizeof *values),
                     WEFT_ERROR_ARGUMENT, "fall from 2 to 1 at row 1");
        assert_fails(weft_table_set_jagged(test_queue, table, "cells", offsets, 2, values, sizeof *values),
                     WEFT_ERROR_ARGUMENT, "not of 8");
        assert_fails(weft_table_set_jagged(test_queue, table, "weights", offsets, 2, NULL, sizeof *values),
                     WEFT_ERROR_ARGUMENT, "values");
        expect_weights(table, offsets + 1, 1, values);
        weft_table_destroy(test_queue, table);
    }
}

TEST_MAIN(cmocka_unit_test(arrays_go_to_the_device_and_back_by_type_and_count),
          cmocka_unit_test(a_mirror_has_the_rows_and_the_capacities_of_its_source),
          cmocka_unit_test(offsets_and_values_replace_a_jagged_column))
