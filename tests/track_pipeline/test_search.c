/* The windowed search against brute force, to the bit. */
#include "fixture.h"

#include <math.h>

/* A TrackML event has about 10,000 points in a radian; these particles leave about 5 each. */
enum { FULL_PARTICLES_PER_RADIAN = 2100 };

/* The check device runs every lane as a fibre. */
static int affordable(int particles) {
    return test_device_is("check") ? particles / 6 : particles;
}

TEST(the_search_wraps_round_phi) {
    fixture test;
    fixture_begin(&test);
    fixture_add_particles(&test, affordable(FULL_PARTICLES_PER_RADIAN / 2), M_PI, 0.25);
    assert_true(fixture_expect_oracle(&test).seed_count > 100);
    fixture_end(&test);
}

TEST(a_sector_ten_times_as_dense_gives_the_oracles_seeds) {
    fixture test;
    fixture_begin(&test);
    fixture_add_particles(&test, affordable(10 * FULL_PARTICLES_PER_RADIAN / 8), 1, 1.0 / 16);
    assert_true(fixture_expect_oracle(&test).seed_count > 1000);
    fixture_end(&test);
}

/* Every bottom makes a triplet with every top, in numbers past each list in block-shared memory. */
TEST(lists_of_any_length_give_the_oracles_seeds) {
    static const int counts[][2] = {{900, 3}, {3, 700}, {40, 100}, {5, 300}, {1, 1}};
    fixture test;
    fixture_begin(&test);
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        test.hit_count = 0;
        fixture_add_hit(&test, 90, 0, 0);
        for (int bottom = 0; bottom < counts[k][0]; bottom++)
            fixture_add_hit(&test, fixture_random(&test, 45, 55), fixture_random(&test, -0.1, 0.1), 0);
        for (int top = 0; top < counts[k][1]; top++)
            fixture_add_hit(&test, fixture_random(&test, 140, 158), fixture_random(&test, -0.5, 0.5), 0);
        assert_int_equal(fixture_expect_oracle(&test).seed_count, counts[k][0] == 1 ? 1 : 5);
    }
    fixture_end(&test);
}

TEST(equal_weights_go_to_the_lowest_ids) {
    fixture test;
    fixture_begin(&test);
    for (int copy = 0; copy < 30; copy++) {
        fixture_add_hit(&test, 50, 0, 0);
        fixture_add_hit(&test, 140, 0, 0);
    }
    fixture_add_hit(&test, 90, 0, 0);
    const oracle_result result = fixture_expect_oracle(&test);
    assert_int_equal(result.seed_count, 5);
    for (uint32_t rank = 0; rank < 5; rank++) {
        assert_int_equal(result.seeds[rank].bottom, 0);
        assert_int_equal(result.seeds[rank].top, 2 * rank + 1);
    }
    fixture_end(&test);
}

static void choose_cuts(fixture *test, int round) {
    static const int phi_bins[] = {1, 2, 3, 7, 200, 1000};
    track_cuts *cuts = &test->cuts;
    cuts->phi_bins = phi_bins[round % 6];
    cuts->seeds_per_middle = round % 2 ? TRACK_MAX_SEEDS_PER_MIDDLE : 1 + round / 2;
    cuts->min_pt = fixture_random(test, 0.05, 1);
    cuts->scattering_max_pt = fixture_random(test, 0.1, 3);
    cuts->max_radius = fixture_random(test, 120, 600);
    cuts->min_delta_radius = round % 3 ? fixture_random(test, 0, 30) : 0;
    cuts->max_delta_radius = fixture_random(test, 50, 200);
    cuts->max_delta_z = fixture_random(test, 100, 900);
    cuts->max_cot_theta = fixture_random(test, 2, 40);
    cuts->max_z_origin = fixture_random(test, 30, 400);
    cuts->max_impact = fixture_random(test, 1, 40);
    cuts->outer_radius = fixture_random(test, 40, 150);
}

TEST(the_windows_follow_the_cuts) {
    for (int round = 0; round < 12; round++) {
        fixture test;
        fixture_begin(&test);
        test.random += (uint64_t)round;
        choose_cuts(&test, round);
        fixture_add_hit(&test, 0, 0, 0);
        fixture_add_particles(&test, affordable(240), round, 0.2);
        assert_true(fixture_expect_oracle(&test).seed_count > 0);
        fixture_end(&test);
    }
}

TEST_MAIN(cmocka_unit_test(the_search_wraps_round_phi),
          cmocka_unit_test(a_sector_ten_times_as_dense_gives_the_oracles_seeds),
          cmocka_unit_test(lists_of_any_length_give_the_oracles_seeds),
          cmocka_unit_test(equal_weights_go_to_the_lowest_ids), cmocka_unit_test(the_windows_follow_the_cuts))
