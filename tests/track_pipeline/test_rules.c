/* Each rule of the selection on three or four made-up points, with the answer worked out from the geometry.
 */
#include "fixture.h"

#include <math.h>

static const double GEV_PER_MM = 5.9875747e-4;

typedef struct helix {
    double phi, pt, z, cot_theta; /* at the beam; a positive pt bends clockwise */
} helix;

static double half_turn(helix path, double radius) {
    return asin(radius * GEV_PER_MM / (2 * path.pt));
}

static void add_hit_on(fixture *test, helix path, double radius) {
    const double phi = path.phi - half_turn(path, radius),
                 arc = 2 * half_turn(path, radius) * path.pt / GEV_PER_MM;
    fixture_add_hit(test, radius * cos(phi), radius * sin(phi), path.z + path.cot_theta * arc);
}

/* The number of seeds from the points of a helix at three radii, and the first seed's weight. */
static size_t seeds_on(fixture *test, helix path, double bottom, double middle, double top, double *weight) {
    test->hit_count = 0;
    add_hit_on(test, path, bottom);
    add_hit_on(test, path, middle);
    add_hit_on(test, path, top);
    const oracle_result result = fixture_run(test);
    *weight = result.seed_count ? result.seeds[0].weight : NAN;
    return result.seed_count;
}

static void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", actual, tolerance, expected);
}

TEST(the_parameters_are_the_helixs_at_the_bottom) {
    static const helix paths[] = {{0.3, 1, 20, 2}, {-2, -0.6, -90, -0.5}, {3, 50, 0, 0}};
    fixture test;
    fixture_begin(&test);
    for (const helix *path = paths; path < paths + 3; path++) {
        double weight = 0;
        assert_int_equal(seeds_on(&test, *path, 32, 72, 116, &weight), 1);
        const oracle_seed seed = fixture_run(&test).seeds[0];
        const double theta = atan2(1, path->cot_theta), qop = sin(theta) / path->pt;
        assert_near(weight, 200, 0.01);
        assert_near(seed.phi, path->phi - 2 * half_turn(*path, 32), 1e-5);
        assert_near(seed.theta, theta, 1e-5);
        assert_near(seed.qop, qop, 1e-4);
        assert_near(seed.z_vertex, path->z, 0.1);
        assert_near(seed.loc1, test.hits[0].z - test.modules[0].centre[2], 1e-4);
        assert_near(seed.var_qop,
                    0.01 * (pow(sin(theta), 2) + qop * qop) + pow(M_PI / 180 * qop * path->cot_theta, 2),
                    1e-5);
    }
    fixture_end(&test);
}

TEST(theta_follows_an_arc_of_more_than_half_a_turn) {
    static const double turns[] = {-0.6, 1.2, 2.9}, radius = 60, cot_theta = 0.1;
    fixture test;
    fixture_begin(&test);
    test.cuts.min_pt = 0.02;
    test.cuts.phi_bins = 1;
    for (int k = 0; k < 3; k++)
        fixture_add_hit(&test, radius * sin(turns[k]), radius * (1 - cos(turns[k])),
                        cot_theta * radius * turns[k]);
    const oracle_result result = fixture_run(&test);
    assert_int_equal(result.seed_count, 1);
    assert_near(result.seeds[0].theta, atan2(1, cot_theta), 1e-5);
    fixture_end(&test);
}

TEST(each_cut_has_its_edge_where_the_setting_says) {
    static const struct {
        helix path;
        double bottom, middle, top;
        size_t seeds;
    } cases[] = {
        {{1, 0.501, 0, 1}, 32, 72, 116, 1},   {{1, 0.499, 0, 1}, 32, 72, 116, 0},    /* pT */
        {{1, 5, 249, 1}, 32, 72, 116, 1},     {{1, 5, -251, 1}, 32, 72, 116, 0},     /* origin */
        {{1, 5, 0, 1}, 51.9, 72, 151.9, 1},   {{1, 5, 0, 1}, 52.1, 72, 116, 0},      /* dr */
        {{1, 5, 0, 1}, 32, 72, 152.1, 0},     {{1, 5, 0, 1}, 116, 150, 200.1, 0},    /* dr; radius */
        {{1, 5, 0, 10.2}, 32, 72, 116, 1},    {{1, 5, 0, 10.25}, 32, 72, 116, 0},    /* dz */
        {{1, 5, 0, -10.2}, 154, 175, 196, 1}, {{1, 5, 0, -10.21}, 154, 175, 196, 0}, /* z */
    };
    fixture test;
    fixture_begin(&test);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        double weight = 0;
        if (seeds_on(&test, cases[k].path, cases[k].bottom, cases[k].middle, cases[k].top, &weight) !=
            cases[k].seeds)
            fail_msg("case %zu", k);
    }
    fixture_end(&test);
}

/* With the default cuts, dz < 450 and dr > 20 hide this one. */
TEST(a_doublet_steeper_than_the_largest_cot_theta_is_refused) {
    fixture test;
    fixture_begin(&test);
    test.cuts.max_delta_z = 1000;
    double weight = 0;
    assert_int_equal(seeds_on(&test, (helix){0, 50, 0, 27.27}, 15, 40, 65, &weight), 1);
    assert_int_equal(seeds_on(&test, (helix){0, 50, 0, 27.30}, 15, 40, 65, &weight), 0);
    fixture_end(&test);
}

/* The points of a straight track that passes the beam at `impact`, with a kink in z at the middle point. */
static oracle_result run_line(fixture *test, double impact, double kink, const double *xs, int count) {
    test->hit_count = 0;
    for (int k = 0; k < count; k++)
        fixture_add_hit(test, xs[k], impact, k >= 2 ? kink * (xs[k] - xs[1]) : 0);
    return fixture_run(test);
}

TEST(a_straight_track_is_judged_by_its_impact_and_kink) {
    static const double xs[] = {100, 140, 180};
    const double widest_kink = 3 * 2.6948659e-3 / 10;
    fixture test;
    fixture_begin(&test);
    const oracle_result straight = run_line(&test, 0, 0, xs, 3);
    assert_int_equal(straight.seed_count, 1);
    assert_true(straight.seeds[0].qop == 0 && straight.seeds[0].weight == 0);
    assert_near(straight.seeds[0].theta, M_PI / 2, 1e-6);
    assert_near(run_line(&test, 9.9, 0, xs, 3).seeds[0].weight, -9.9 * hypot(140, 9.9) / 140, 1e-3);
    assert_int_equal(run_line(&test, 10.1, 0, xs, 3).seed_count, 0);
    assert_int_equal(run_line(&test, 0, 0.99 * widest_kink, xs, 3).seed_count, 1);
    assert_int_equal(run_line(&test, 0, 1.01 * widest_kink, xs, 3).seed_count, 0);
    fixture_end(&test);
}

TEST(an_outer_bottom_earns_400_and_needs_380) {
    static const double xs[] = {152, 174, 196};
    fixture test;
    fixture_begin(&test);
    assert_near(run_line(&test, 0, 0, xs, 3).seeds[0].weight, 400, 1e-3);
    fixture_end(&test);

    /* An impact of 10 at most cannot bring the weight down to 380. */
    fixture_begin(&test);
    test.cuts.max_impact = 30;
    assert_near(run_line(&test, 19.8, 0, xs, 3).seeds[0].weight, 400 - 19.8 * hypot(174, 19.8) / 174, 1e-2);
    assert_int_equal(run_line(&test, 20, 0, xs, 3).seed_count, 0);
    fixture_end(&test);
}

TEST(other_tops_confirm_a_triplet) {
    static const double xs[] = {60, 130, 160, 166, 172};
    static const double too_close[] = {60, 130, 160, 164};
    static const double inner_bottom[] = {40, 110, 160, 164};
    fixture test;
    fixture_begin(&test);
    assert_near(run_line(&test, 0, 0, xs, 4).seeds[0].weight, 200, 1e-3);
    assert_near(run_line(&test, 0, 0, xs, 5).seeds[0].weight, 400, 1e-3);
    const oracle_result unconfirmed = run_line(&test, 0, 0, too_close, 4);
    assert_int_equal(unconfirmed.seed_count, 2);
    assert_near(unconfirmed.seeds[0].weight, 0, 1e-3);
    assert_int_equal(run_line(&test, 0, 0, inner_bottom, 4).seed_count, 1);
    fixture_end(&test);
}

TEST_MAIN(cmocka_unit_test(the_parameters_are_the_helixs_at_the_bottom),
          cmocka_unit_test(theta_follows_an_arc_of_more_than_half_a_turn),
          cmocka_unit_test(each_cut_has_its_edge_where_the_setting_says),
          cmocka_unit_test(a_doublet_steeper_than_the_largest_cot_theta_is_refused),
          cmocka_unit_test(a_straight_track_is_judged_by_its_impact_and_kink),
          cmocka_unit_test(an_outer_bottom_earns_400_and_needs_380),
          cmocka_unit_test(other_tops_confirm_a_triplet))
