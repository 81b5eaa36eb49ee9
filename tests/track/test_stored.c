/*
 * What release 0.1.0 wrote opens whole. The files in stored-0.1/ are its own, from these commands, and must
 * never be edited:
 *
 *     weft-track simulate --out in --pileup 0 --seed 3
 *     weft-track run in --volumes 8 --min-pt 2 --drift-angles 8:0.1 --out results
 *     weft-track bench in --settings results/settings.txt --streams 1,2 --events 10 --json bench.json
 *     weft profile --json profile.json weft-track run in --settings results/settings.txt
 */
#include "support.h"

#include "support/process.h"

static const char RESULTS[] = STORED "/results", SETTINGS_FILE[] = STORED "/results/settings.txt",
                  BENCH[] = STORED "/bench.json", PROFILE[] = STORED "/profile.json";
#define SETTINGS "--device", "serial", "--settings", SETTINGS_FILE

static void simulate_same_event(void) {
    run_track(0, "simulate", "--out", "in", "--pileup", "0", "--seed", "3");
}

TEST(its_settings_give_its_files_byte_for_byte) {
    simulate_same_event();
    assert_int_equal(count_occurrences(run_track(0, "run", "in", SETTINGS, "--out", "out"), "warning"), 0);
    assert_same_folders(RESULTS, "out");
}

TEST(its_output_folder_is_resumed_and_added_to) {
    simulate_same_event();
    scratch_run(0, "sh", "-c", "mkdir out && cp \"$0\"/settings.txt out && cp \"$0\"/*.csv out", RESULTS);
    assert_contains(run_track(0, "run", "in", SETTINGS, "--out", "out", "--resume"),
                    "0 reconstructed, 1 skipped");
    run_track(0, "simulate", "--out", "more", "--pileup", "0", "--events", "2");
    run_track(0, "run", "more/event000000001", "--device", "serial", "--volumes", "8", "--min-pt", "2",
              "--drift-angles", "8:0.1", "--out", "out");
    scratch_run(0, "rm", "out/event000000001-seeds.csv", "out/event000000001-spacepoints.csv");
    assert_same_folders(RESULTS, "out");
}

TEST(its_reports_are_compared_with_new_ones) {
    char weft[PATH_MAX];
    assert_true(find_beside_program("../weft", weft));
    simulate_same_event();
    run_track(0, "bench", "in", SETTINGS, "--streams", "1,2", "--events", "10", "--json", "bench.json");
    const char *output = scratch_run(0, weft, "compare", BENCH, "bench.json");
    assert_contains(output, "events/s A");
    assert_int_equal(count_occurrences(output, "only in") + count_occurrences(output, "different work"), 0);
    output = scratch_run(0, weft, "compare", PROFILE, PROFILE);
    assert_contains(output, "search_middles");
    assert_contains(output, "1.000");
}

TEST_MAIN_NO_DEVICE(scratch_test(its_settings_give_its_files_byte_for_byte),
                    scratch_test(its_output_folder_is_resumed_and_added_to),
                    scratch_test(its_reports_are_compared_with_new_ones))
