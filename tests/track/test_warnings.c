/* Input that fits badly, or gives nothing, is not passed over in silence. */
#include "sample.h"
#include "support.h"

#include <stdio.h>

#define RUN "run", "in", "--device", "serial"
#define EVENT "in/event000000000"
#define WARNING "warning: " EVENT ": "

/* Runs an awk statement on each row of one of the event's files. */
static void edit_rows(const char *kind, const char *statement) {
    scratch_run(0, "sh", "-c",
                "awk -F, -v OFS=, \"NR > 1 { $1 } 1\" " EVENT "-$0.csv >edited && mv edited " EVENT "-$0.csv",
                kind, statement);
}

TEST(good_events_get_no_warning_and_warnings_go_to_standard_error) {
    run_track(0, "simulate", "--out", "in", "--strips", "--pileup", "5");
    assert_int_equal(count_occurrences(run_track(0, RUN), "warning"), 0);
    assert_int_equal(count_occurrences(run_track(0, RUN, "--to", "tracks"), "warning"), 0);
    assert_contains(run_track(0, RUN, "--volumes", "all"),
                    "warning: no seed can use volume 12,13,14,16,17,18, which lies beyond max_radius");
    const char *output =
        scratch_run(0, "sh", "-c", "\"$0\" run in --device serial --volumes 13 2>/dev/null", track_program());
    assert_int_equal(count_occurrences(output, "warning"), 0);
}

TEST(hits_off_their_modules_are_a_warning_for_seeds_and_an_error_for_tracks) {
    simulate_small_events("in", "1");
    edit_rows("hits", "if ($1 == 5 || $1 == 9) $4 += 100");
    assert_contains(run_track(0, RUN), WARNING "2 of ");
    assert_contains(run_track(0, RUN, "--from", "hits"), "hits lie off their modules. Hit 5 is at");
    assert_contains(run_track(1, RUN, "--to", "tracks"), "hits lie off their modules");
}

TEST(cells_that_are_missing_or_misplaced_are_pointed_out) {
    simulate_small_events("in", "1");
    edit_rows("cells", "$3 = int($3 / 2)");
    assert_contains(run_track(0, RUN), "of the cells lie far from their hits");
    scratch_write(EVENT "-cells.csv", CELLS);
    const char *output = run_track(0, RUN);
    assert_contains(output, "are on modules with no cells");
    assert_contains(output, WARNING "nothing was found, because the event has no cells");
}

TEST(an_empty_result_comes_with_its_likely_cause) {
    simulate_small_events("in", "1");
    assert_contains(run_track(0, RUN, "--min-pt", "9999", "--max-impact", "0"),
                    WARNING "no seeds: no three of the");
    assert_contains(run_track(0, RUN, "--score-min-pt", "9999"), "warning: no particle counts");
    assert_contains(run_track(0, RUN, "--to", "tracks", "--min-pt", "1"),
                    "warning: min_pt has no effect on tracks");
    assert_contains(run_track(0, RUN, "--hit-error", "2"), "warning: hit_error has no effect on seeds");
    scratch_run(0, "rm", "in/detectors.csv", EVENT "-cells.csv", EVENT "-particles.csv");
    edit_rows("hits", "$2 /= 10; $3 /= 10; $4 /= 10");
    const char *output = run_track(0, RUN);
    assert_contains(output, "or give lengths in mm");
    assert_contains(output, "a truth file but no particles file");
    edit_rows("hits", "$2 *= 10; $3 *= 10; $4 *= 10; $6 = 2");
    assert_contains(run_track(1, RUN, "--to", "tracks"),
                    "warning: layer 2 of volume 7 is neither a cylinder nor a disc");
}

TEST(a_field_that_is_assumed_or_contradicts_the_truth_is_pointed_out) {
    run_track(0, "simulate", "--out", "in", "--layout", "compact", "--strips", "--pileup", "5");
    assert_contains(run_track(1, RUN), "name some of its own with --volumes: 1,2,3,21,22,23\n");
    const char *output = run_track(0, RUN, "--to", "tracks");
    assert_contains(output, "warning: the field of this detector is not known");
    assert_contains(output, "1.99724 T (assumed, for lack of --field)");
    assert_close(number_after(output, "momenta differ from the true ones by"), 100 * (1.99724 / 3.5 - 1), 1);
    assert_int_equal(count_occurrences(output, "warning"), 2);
    output = run_track(0, RUN, "--to", "tracks", "--field", "-3.5");
    assert_contains(output, "warning: most tracks have the opposite of their true charge");
    assert_int_equal(count_occurrences(output, "warning"), 1);
    output = run_track(0, RUN, "--to", "tracks", "--field", "3.5");
    assert_int_equal(count_occurrences(output, "warning") + count_occurrences(output, "assumed"), 0);
}

TEST(a_digitisation_does_not_replace_pitches_in_silence) {
    simulate_small_events("in", "1");
    scratch_write("digi.json", "{\"entries\": [{\"volume\": 8, \"value\": {\"geometric\": {\"segmentation\": "
                               "{\"binningdata\": [{\"value\": \"binX\", \"type\": \"equidistant\", "
                               "\"bins\": 100, \"min\": -9, \"max\": 9}]}}}}]}");
    assert_contains(run_track(0, "detector", "in", "--digitisation", "digi.json"),
                    "warning: digi.json replaces the pitches");
}

TEST(noisy_modules_are_named_and_can_be_masked) {
    scratch_write("detectors.csv", SAMPLE_DETECTOR);
    scratch_write("e-hits.csv", HITS "1,30,0,0,8,2,9\n2,70,0,0,8,4,1\n");
    FILE *cells = fopen("e-cells.csv", "w");
    assert_non_null(cells);
    fputs(CELLS "2,100,100,1\n", cells);
    for (int i = 0; i < 2000; i++)
        fprintf(cells, "1,%d,%d,1\n", i % 50 * 4, i / 50 * 5);
    assert_int_equal(fclose(cells), 0);
    assert_contains(
        run_track(0, "run", "e", "--device", "serial"),
        "warning: e: 1 module looks noisy, with up to 2000 cells, which can take minutes and give fakes. "
        "Pass over it with --masked-modules 8:2:9\n");
    assert_int_equal(count_occurrences(run_track(0, "run", "e", "--device", "serial"), "far from"), 0);
    const char *output = run_track(0, "run", "e", "--device", "serial", "--masked-modules", "8:2:9");
    assert_true(count_occurrences(output, "noisy") == 0 && number_after(output, "\nspacepoints") == 1);
}

TEST_MAIN_NO_DEVICE(scratch_test(good_events_get_no_warning_and_warnings_go_to_standard_error),
                    scratch_test(hits_off_their_modules_are_a_warning_for_seeds_and_an_error_for_tracks),
                    scratch_test(cells_that_are_missing_or_misplaced_are_pointed_out),
                    scratch_test(an_empty_result_comes_with_its_likely_cause),
                    scratch_test(a_field_that_is_assumed_or_contradicts_the_truth_is_pointed_out),
                    scratch_test(a_digitisation_does_not_replace_pitches_in_silence),
                    scratch_test(noisy_modules_are_named_and_can_be_masked))
