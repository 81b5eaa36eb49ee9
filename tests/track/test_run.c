/* `run` and `bench` on each device. */
#include "sample.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_expected_files(const char *source) {
    simulate_small_events("in", test_device_is("check") ? "2" : "4");
    const char *summary =
        run_track(0, "run", "in", "--from", source, "--device", "serial", "--jobs", "1", "--out", "expected");
    assert_true(number_after(summary, "\nseeds") > 300);
}

TEST(files_are_the_same_on_any_device_with_any_streams) {
    write_expected_files("cells");
    run_track(0, "run", "in", "--from", "cells", "--device", test_device_name, "--streams", "1", "--jobs",
              "3", "--out", "one");
    assert_same_folders("expected", "one");
    scratch_run(0, "env", "WEFT_POISON=1", track_program(), "run", "in", "--from", "cells", "--device",
                test_device_name, "--streams", "3", "--without-graphs", "--without-pools", "--out", "three");
    assert_same_folders("expected", "three");
}

TEST(files_from_hits_are_the_same_too) {
    write_expected_files("hits");
    run_track(0, "run", "in", "--from", "hits", "--device", test_device_name, "--out", "out");
    assert_same_folders("expected", "out");
}

static void assert_same_files_with(const char *variable) {
    scratch_run(0, "env", variable, track_program(), "run", "in", "--from", "cells", "--device",
                test_device_name, "--out", variable);
    assert_same_folders("expected", variable);
}

TEST(files_are_the_same_with_any_instruction_set_and_number_of_threads) {
    if (!test_device_is("serial") && !test_device_is("threads"))
        skip_test("only CPU devices have these");
    write_expected_files("cells");
    assert_same_files_with("WEFT_ISA=baseline");
    assert_same_files_with("WEFT_ISA=avx2");
    assert_same_files_with("WEFT_THREADS=1");
    assert_same_files_with("WEFT_THREADS=5");
}

TEST(two_devices_share_the_events_of_one_process) {
    char devices[64];
    snprintf(devices, sizeof devices, "%s,%s", test_device_name,
             test_device_is("serial") ? "threads" : "serial");
    write_expected_files("cells");
    run_track(0, "run", "in", "--from", "cells", "--device", devices, "--out", "out");
    assert_same_folders("expected", "out");
    assert_contains(
        run_track(0, "bench", "in/event000000000", "--device", devices, "--soak", "--events", "4"),
        "soak: 4 events");
}

TEST(an_event_with_no_cells_gives_files_with_only_headers) {
    scratch_write("detectors.csv", SAMPLE_DETECTOR);
    scratch_write("event1-hits.csv", HITS);
    scratch_write("event1-cells.csv", CELLS);
    scratch_write("event1-truth.csv", TRUTH);
    scratch_write("event1-particles.csv", PARTICLES);
    assert_contains(
        run_track(0, "run", "event1", "--device", test_device_name, "--out", "out", "--report", "r.html"),
        "efficiency      undefined");
    assert_string_equal(scratch_read("out/event1-spacepoints.csv"),
                        "id,volume_id,layer_id,module_id,u,v,x,y,z,n_cells\n");
    assert_string_equal(scratch_read("out/event1-seeds.csv"),
                        "bottom,middle,top,weight,z_vertex,loc0,loc1,phi,theta,qop,var_qop\n");
    assert_int_equal(count_occurrences(scratch_read("r.html"), "nan"), 0);
}

TEST(bench_counts_the_seeds_that_run_finds) {
    simulate_small_events("in", "2");
    double seeds = number_after(run_track(0, "run", "in", "--device", "serial"), "\nseeds");
    run_track(0, "bench", "in", "--device", test_device_name, "--streams", "1,2", "--in-flight", "2",
              "--seconds", "0.05", "--json", "b.json");
    const char *json = scratch_read("b.json");
    assert_contains(json, test_device_name);
    assert_int_equal(number_after(json, "\"version\":"), 1);
    for (int streams = 1; streams <= 2; streams++) {
        json = strstr(json + 1, "{\"streams\":");
        assert_non_null(json);
        assert_int_equal(number_after(json, "\"streams\":"), streams);
        assert_int_equal(number_after(json, "\"in_flight\":"), streams);
        assert_true(number_after(json, "\"seeds_per_event\":") == seeds / 2);
        assert_true(number_after(json, "\"events_per_s\":") > 0 && number_after(json, "\"stddev\":") >= 0);
        assert_true(number_after(json, "\"device_bytes_per_stream\":") > 0);
    }
}

TEST_MAIN(scratch_test(files_are_the_same_on_any_device_with_any_streams),
          scratch_test(files_from_hits_are_the_same_too),
          scratch_test(files_are_the_same_with_any_instruction_set_and_number_of_threads),
          scratch_test(two_devices_share_the_events_of_one_process),
          scratch_test(an_event_with_no_cells_gives_files_with_only_headers),
          scratch_test(bench_counts_the_seeds_that_run_finds))
