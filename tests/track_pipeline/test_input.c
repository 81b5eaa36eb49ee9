/* What the library makes of events in any order, and of events that make no sense. */
#include "fixture.h"
#include "track/base/tables.h"

#include <math.h>

static weft_table *table_of(const weft_schema *schema) {
    weft_table *table = NULL;
    assert_ok(track_table_create(schema, 0, &table));
    return table;
}

static weft_table *cells_of(const weft_track_cells_row *rows, size_t count) {
    weft_table *table = table_of(&weft_track_cells_schema);
    for (size_t i = 0; i < count; i++)
        assert_ok(weft_track_cells_append(table, &rows[i]));
    return table;
}

static weft_track_result *result_of(const fixture *test, weft_track_event event) {
    weft_track_result *result = NULL;
    event.size = sizeof event;
    assert_ok(weft_track_stream_submit(test->stream, &event));
    assert_ok(weft_track_stream_take(test->stream, &result));
    return result;
}

static void expect_same_table(const weft_track_result *one, const weft_track_result *other,
                              const char *name) {
    assert_true(track_table_rows(weft_track_result_table(one, name)) > 0);
    assert_true(
        track_tables_are_equal(weft_track_result_table(one, name), weft_track_result_table(other, name)));
}

static const uint32_t *links_of(const weft_track_result *result, const char *name) {
    return track_table_words(weft_track_result_table(result, name));
}

TEST(cells_in_any_order_and_in_halves_give_the_points_of_sorted_ones) {
    enum { STRIDE = 7919 }; /* a prime, so that it visits every cell */
    fixture test;
    fixture_begin(&test);
    for (uint32_t cell = 0; cell < 1500; cell++)
        fixture_add_cell(&test, cell % FIXTURE_MODULES, (uint32_t)fixture_random(&test, 296, 336),
                         (uint32_t)fixture_random(&test, 1230, 1280));
    weft_track_result *sorted = result_of(&test, fixture_event(&test));
    const size_t count = test.cells.count;
    weft_table *loose = table_of(&weft_track_cells_schema), *merged = NULL;
    for (size_t i = 0; i < 2 * count; i++) {
        weft_track_cells_row row;
        assert_ok(weft_track_cells_get(test.cell_table, i * STRIDE % count, &row));
        row.value /= 2;
        assert_ok(weft_track_cells_append(loose, &row));
    }
    weft_track_result *result = result_of(&test, (weft_track_event){.cells = loose});
    expect_same_table(result, sorted, "spacepoints");
    for (size_t i = 0; i < 2 * count; i++)
        assert_int_equal(links_of(result, "cell_spacepoints")[i],
                         links_of(sorted, "cell_spacepoints")[i * STRIDE % count]);
    assert_ok(weft_track_stream_copy_input(test.stream, &merged));
    assert_true(track_tables_are_equal(merged, test.cell_table));
    weft_table_destroy(NULL, merged);
    weft_table_destroy(NULL, loose);
    weft_track_result_destroy(result);
    weft_track_result_destroy(sorted);
    fixture_end(&test);
}

/* The small values lift the sum past a tie between two floats only if they are added together first. */
TEST(the_sum_of_a_repeated_cell_does_not_depend_on_the_order_of_rows) {
    enum { COUNT = 40 };
    fixture test;
    fixture_begin(&test);
    fixture_event(&test);
    for (size_t first = 0; first < COUNT; first += 13) {
        weft_track_cells_row rows[COUNT], sum;
        for (size_t i = 0; i < COUNT; i++)
            rows[(first + i) % COUNT] = (weft_track_cells_row){1, 5, i == 0 ? 1 : i == 1 ? 0x1p-24F : 1e-17F};
        weft_table *loose = cells_of(rows, COUNT), *merged = NULL;
        weft_track_result_destroy(result_of(&test, (weft_track_event){.cells = loose}));
        assert_ok(weft_track_stream_copy_input(test.stream, &merged));
        assert_ok(weft_track_cells_get(merged, 0, &sum));
        assert_true(track_table_rows(merged) == 1 && sum.value == 1.0000001F);
        weft_table_destroy(NULL, merged);
        weft_table_destroy(NULL, loose);
    }
    fixture_end(&test);
}

TEST(hits_in_any_order_give_the_same_seeds) {
    fixture test;
    fixture_begin(&test);
    fixture_add_particles(&test, 30, 0, 0.3);
    for (size_t hit = 0; hit < test.hit_count; hit++)
        test.hits[hit].hit_id = UINT64_MAX - 3 * (test.hit_count - hit);
    weft_track_result *sorted = result_of(&test, fixture_event(&test));
    weft_table *reversed = table_of(&weft_track_hits_schema);
    for (size_t hit = test.hit_count; hit-- > 0;)
        assert_ok(weft_track_hits_append(reversed, &test.hits[hit]));
    weft_track_result *result = result_of(&test, (weft_track_event){.hits = reversed});
    expect_same_table(result, sorted, "spacepoints");
    expect_same_table(result, sorted, "seeds");
    const weft_track_seeds_view seeds = weft_track_seeds_view_of(weft_track_result_table(result, "seeds"));
    assert_true(weft_at(seeds, middle, 0) >= test.hits[0].hit_id);
    assert_int_equal(links_of(result, "hit_spacepoints")[0], test.hit_count - 1);
    weft_table_destroy(NULL, reversed);
    weft_track_result_destroy(result);
    weft_track_result_destroy(sorted);
    fixture_end(&test);
}

TEST(a_hit_goes_with_the_cluster_that_holds_most_of_its_charge) {
    fixture test;
    fixture_begin(&test);
    test.modules[2].volume_id = 13;
    for (int hit = 0; hit < 4; hit++)
        fixture_add_hit(&test, 0, 0, 0);
    fixture_event(&test);
    const weft_track_cells_row rows[] = {{0, 9, 0.3F}, {0, 1, 0.5F}, {0, 10, 0.3F},
                                         {0, 10, 1},   {0, 1, 1},    {2, 1, 1}};
    const uint32_t hits[] = {0, 0, 0, 1, 1, 2};
    weft_table *cells = cells_of(rows, 6), *cell_hits = table_of(&weft_track_links_schema);
    for (size_t i = 0; i < 6; i++)
        assert_ok(weft_track_links_append(cell_hits, &(weft_track_links_row){hits[i]}));
    weft_track_result *result =
        result_of(&test, (weft_track_event){.cells = cells, .hits = test.hit_table, .cell_hits = cell_hits});
    /* Hit 1 is shared equally, hit 2 lies in a volume that is not selected, and hit 3 has no cells. */
    const uint32_t expected[] = {1, 0, WEFT_TRACK_NO_ROW, WEFT_TRACK_NO_ROW};
    assert_memory_equal(links_of(result, "hit_spacepoints"), expected, sizeof expected);
    assert_int_equal(links_of(result, "cell_spacepoints")[5], WEFT_TRACK_NO_ROW);
    weft_track_result_destroy(result);
    weft_table_destroy(NULL, cells);
    weft_table_destroy(NULL, cell_hits);
    fixture_end(&test);
}

static void expect_refusal(fixture *test, weft_track_event event, const char *words) {
    event.size = sizeof event;
    weft_status status = weft_track_stream_submit(test->stream, &event);
    if (status == WEFT_OK)
        status = weft_track_stream_wait(test->stream);
    assert_int_equal(status, WEFT_ERROR_ARGUMENT);
    assert_contains(weft_error_message(), words);
}

TEST(a_bad_cell_is_named_and_does_not_fail_the_next_event) {
    static const struct {
        weft_track_cells_row second;
        bool only_if_sorted;
        const char *words;
    } cases[] = {{{3, 1, 1}, false, "cell 1 is on module 3, but the detector has 3"},
                 {{1, 336, 1}, false, "cell 1 has channels (336, 0)"},
                 {{1, 1280U << 16, 1}, false, "cell 1 has channels (0, 1280)"},
                 {{1, 9, 0}, false, "cell 1 needs a positive value"},
                 {{1, 9, NAN}, false, "cell 1 needs a positive value"},
                 {{1, 5, 1}, true, "cell 1 does not come after"},
                 {{0, 9, 1}, true, "cell 1 does not come after"},
                 {{2, 9, 1}, true, "cell 1 is on a module that the settings leave out"}};
    fixture test;
    fixture_begin(&test);
    test.modules[2].volume_id = 13;
    fixture_add_cell(&test, 0, 4, 4);
    fixture_event(&test);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        weft_table *cells = cells_of((weft_track_cells_row[]){{1, 5, 1}, cases[i].second}, 2);
        expect_refusal(&test, (weft_track_event){.cells = cells, .is_sorted = true}, cases[i].words);
        if (!cases[i].only_if_sorted)
            expect_refusal(&test, (weft_track_event){.cells = cells}, cases[i].words);
        weft_table_destroy(NULL, cells);
    }
    assert_int_equal(fixture_expect_oracle(&test).point_count, 1);
    fixture_end(&test);
}

TEST(bad_hits_and_wrong_tables_are_refused) {
    fixture test;
    fixture_begin(&test);
    fixture_add_hit(&test, 1, 2, 3);
    fixture_add_hit(&test, 1, INFINITY, 3);
    expect_refusal(&test, fixture_event(&test), "hit 1 lies at (1, inf, 3)");
    expect_refusal(&test, (weft_track_event){.hits = test.hit_table}, "hit 1 lies at");
    test.hits[1] = test.hits[0];
    expect_refusal(&test, fixture_event(&test), "the id of hit 1 is not above");
    expect_refusal(&test, (weft_track_event){.hits = test.hit_table}, "hit id 0 is repeated");
    test.hits[1] = (weft_track_hits_row){.hit_id = 1, .module = UINT32_MAX};
    expect_refusal(&test, fixture_event(&test), "hit 1 is on module 4294967295");
    expect_refusal(&test, (weft_track_event){0}, "no table of hits or of cells");
    expect_refusal(&test, (weft_track_event){.cells = test.hit_table}, "must be a table of weft_track_cells");
    weft_table *variances = table_of(&weft_track_variances_schema);
    expect_refusal(&test, (weft_track_event){.hits = test.hit_table, .variances = variances},
                   "have 0 rows, but need 2");
    weft_table_destroy(NULL, variances);
    fixture_end(&test);
}

TEST(calls_out_of_turn_are_refused) {
    fixture test;
    fixture_begin(&test);
    weft_track_event event = fixture_event(&test);
    weft_track_result *result = NULL;
    uint64_t count = 0;
    event.is_count_only = true;
    assert_int_equal(weft_track_stream_wait(test.stream), WEFT_ERROR_STATE);
    assert_ok(weft_track_stream_submit(test.stream, &event));
    assert_int_equal(weft_track_stream_submit(test.stream, &event), WEFT_ERROR_STATE);
    assert_int_equal(weft_track_stream_count(test.stream, "seeds", &count), WEFT_ERROR_STATE);
    assert_int_equal(weft_track_stream_take(test.stream, &result), WEFT_ERROR_STATE);
    assert_int_equal(weft_track_stream_count(test.stream, "tracks", &count), WEFT_ERROR_ARGUMENT);
    assert_ok(weft_track_stream_submit(test.stream, &event)); /* and destroying the stream waits for it */
    fixture_end(&test);
}

TEST_MAIN(cmocka_unit_test(cells_in_any_order_and_in_halves_give_the_points_of_sorted_ones),
          cmocka_unit_test(the_sum_of_a_repeated_cell_does_not_depend_on_the_order_of_rows),
          cmocka_unit_test(hits_in_any_order_give_the_same_seeds),
          cmocka_unit_test(a_hit_goes_with_the_cluster_that_holds_most_of_its_charge),
          cmocka_unit_test(a_bad_cell_is_named_and_does_not_fail_the_next_event),
          cmocka_unit_test(bad_hits_and_wrong_tables_are_refused),
          cmocka_unit_test(calls_out_of_turn_are_refused))
