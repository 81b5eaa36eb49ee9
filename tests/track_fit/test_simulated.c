/* The whole chain on simulated detectors, whose field and material are known. */
#include "helpers.h"

#include "support/json.h"

#define RUN "run", "in", "--to", "tracks", "--device", "serial", "--json", "run.json"

static double figure(const char *name) {
    json_t *run = json_load_file("run.json", 0, NULL);
    const double value = number_in(json_object_get(run, "scores"), name);
    json_decref(run);
    return value;
}

static void assert_pulls_are_near_1(void) {
    static const char *const pulls[] = {"d0_pull", "z0_pull", "phi_pull", "theta_pull", "qop_pull"};
    for (size_t i = 0; i < TRACK_COUNT_OF(pulls); i++)
        assert_close(figure(pulls[i]), 1.025, 0.125);
}

TEST(fits_and_vertices_are_right_with_strips_a_solenoid_and_energy_loss) {
    run_track(0, "simulate", "--out", "in", "--strips", "--solenoid", "--energy-loss", "--pileup", "40",
              "--events", "2");
    assert_contains(run_track(0, RUN, "--settings", "in/conditions.txt"), "a solenoid of 1.99724 T");
    assert_pulls_are_near_1();
    assert_true(figure("efficiency") > 0.98 && figure("fake_rate") < 0.01);
    assert_true(figure("pt_resolution_central") < 0.015);
    assert_close(figure("pt_bias_central"), 0, 0.003);
    assert_true(figure("vertex_efficiency") > 0.8 && figure("vertex_fake_rate") < 0.1);

    /* Each of the two effects is really simulated: a fit that leaves it out is worse. */
    const double forward_error = figure("pt_resolution_middle"), pull = figure("qop_pull");
    run_track(0, RUN, "--settings", "in/conditions.txt", "--solenoid-half-length", "0");
    assert_true(figure("pt_resolution_middle") > 1.2 * forward_error);
    run_track(0, RUN, "--settings", "in/conditions.txt", "--energy-loss", "0");
    assert_true(figure("qop_pull") > 1.05 * pull);
}

TEST(a_quite_different_detector_needs_only_its_field) {
    run_track(0, "simulate", "--out", "in", "--layout", "compact", "--strips", "--energy-loss", "--pileup",
              "200", "--seed", "7");
    run_track(0, RUN, "--field", "3.5");
    assert_true(figure("efficiency") >= 0.98 && figure("fake_rate") <= 0.01);
    assert_close(figure("pt_bias_central"), 0, 0.003);
    assert_pulls_are_near_1();
}

TEST(a_reversed_field_gives_the_right_charges) {
    run_track(0, "simulate", "--out", "in", "--strips", "--field", "-2", "--pileup", "15");
    run_track(0, RUN, "--settings", "in/conditions.txt");
    assert_pulls_are_near_1();
}

TEST(settings_that_do_not_suit_the_tracks_are_warned_of) {
    run_track(0, "simulate", "--out", "in", "--strips", "--pileup", "15");
    assert_int_equal(count_occurrences(run_track(0, RUN), "warning"), 0);
    const char *output = run_track(0, RUN, "--beam-x", "0.4", "--beam-y", "-0.3");
    assert_close(number_after(output, "the tracks come from x = "), 0, 0.03);
    assert_close(number_after(strstr(output, "come from"), "y = "), 0, 0.03);
    assert_contains(run_track(0, RUN, "--layer-material", "0.015"), "chi2 / ndf above");
    assert_contains(run_track(0, RUN, "--beam-z", "260"), "set beam_z");
    assert_contains(run_track(0, RUN, "--vertex-max-z-error", "0.01"), "raise vertex_max_z_error");
}

TEST(the_plain_simulation_keeps_the_digits_of_version_0_1) {
    run_track(0, "simulate", "--out", "in", "--pileup", "5");
    const char *hits = scratch_read("in/event000000000-hits.csv");
    assert_contains(hits, "\n2,-30.020395,-11.959417,138.29857,8,2,154\n");
    assert_contains(hits, "\n70,7.046967,33.785442,698.25,9,4,10\n");
}

TEST(options_that_the_simulation_cannot_follow_are_refused) {
    assert_contains(run_track(2, "simulate", "--out", "in", "--layout", "huge"), "large or compact");
    assert_contains(run_track(2, "simulate", "--out", "in", "--strips", "--pileup", "4000"), "at most 3500");
}

TEST_MAIN_NO_DEVICE(scratch_test(fits_and_vertices_are_right_with_strips_a_solenoid_and_energy_loss),
                    scratch_test(a_quite_different_detector_needs_only_its_field),
                    scratch_test(a_reversed_field_gives_the_right_charges),
                    scratch_test(settings_that_do_not_suit_the_tracks_are_warned_of),
                    scratch_test(the_plain_simulation_keeps_the_digits_of_version_0_1),
                    scratch_test(options_that_the_simulation_cannot_follow_are_refused))
