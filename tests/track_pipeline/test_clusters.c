/* Clustering against a flood fill, on the shapes that are hardest for it. */
#include "fixture.h"

TEST(an_event_with_no_cells_has_no_points) {
    fixture test;
    fixture_begin(&test);
    const oracle_result result = fixture_expect_oracle(&test);
    assert_int_equal(result.point_count, 0);
    assert_int_equal(result.seed_count, 0);
    fixture_end(&test);
}

TEST(a_fully_fired_patch_is_one_cluster) {
    fixture test;
    fixture_begin(&test);
    for (uint32_t cell = 0; cell < 300 * 300; cell++)
        fixture_add_cell(&test, 1, 20 + cell % 300, 500 + cell / 300);
    const oracle_result result = fixture_expect_oracle(&test);
    assert_int_equal(result.point_count, 1);
    assert_int_equal(result.points[0].n_cells, 300 * 300);
    fixture_end(&test);
}

/* Its strands run along ch1, so they stay apart for hundreds of rows before they meet. */
TEST(a_cluster_that_winds_across_a_module_is_one) {
    enum { STRANDS = 42, PITCH = 8, LENGTH = 1280 };
    fixture test;
    fixture_begin(&test);
    for (uint32_t strand = 0; strand < STRANDS; strand++) {
        for (uint32_t ch1 = 0; ch1 < LENGTH; ch1++)
            fixture_add_cell(&test, 0, strand * PITCH, ch1);
        for (uint32_t step = 1; step < PITCH; step++)
            fixture_add_cell(&test, 0, strand * PITCH + step, strand % 2 ? 0 : LENGTH - 1);
    }
    assert_int_equal(fixture_expect_oracle(&test).point_count, 1);
    fixture_end(&test);
}

TEST(cells_do_not_touch_across_the_ends_of_rows_or_modules) {
    fixture test;
    fixture_begin(&test);
    for (uint32_t module = 0; module < FIXTURE_MODULES; module++) {
        for (uint32_t ch1 = 0; ch1 < 6; ch1++) {
            fixture_add_cell(&test, module, 0, 6 * module + ch1);
            fixture_add_cell(&test, module, TRACK_MAX_CHANNEL, 6 * module + ch1);
        }
    }
    for (uint32_t module = 0; module < FIXTURE_MODULES; module++)
        test.modules[module].pitch_u = 1e-4;
    assert_int_equal(fixture_expect_oracle(&test).point_count, 2 * FIXTURE_MODULES);
    fixture_end(&test);
}

/* One stream takes them all, so tables grow, shrink in use, and hold the last event's rows. */
TEST(random_cells_of_any_density_give_the_oracles_clusters) {
    static const struct {
        uint32_t width, height, cells;
    } shapes[] = {{3, 3, 1},       {4, 900, 2500}, {40, 40, 900}, {336, 1280, 1500},
                  {12, 300, 2000}, {90, 60, 9000}, {5, 5, 7}};
    fixture test;
    fixture_begin(&test);
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        test.cells.count = 0;
        for (uint32_t cell = 0; cell < shapes[shape].cells; cell++) {
            const uint32_t ch0 = (uint32_t)fixture_random(&test, 0, shapes[shape].width);
            fixture_add_cell(&test, cell % FIXTURE_MODULES, ch0,
                             (uint32_t)fixture_random(&test, 0, shapes[shape].height));
        }
        assert_true(fixture_expect_oracle(&test).point_count > 0);
    }
    fixture_end(&test);
}

TEST_MAIN(cmocka_unit_test(an_event_with_no_cells_has_no_points),
          cmocka_unit_test(a_fully_fired_patch_is_one_cluster),
          cmocka_unit_test(a_cluster_that_winds_across_a_module_is_one),
          cmocka_unit_test(cells_do_not_touch_across_the_ends_of_rows_or_modules),
          cmocka_unit_test(random_cells_of_any_density_give_the_oracles_clusters))
