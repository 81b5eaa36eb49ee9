/* The files of tracks, vertices and assignments, which no device and no number of streams may change. */
#include "track/support.h"

/* The thorough preset runs every kernel. */
#define RUN "run", "in", "--to", "tracks", "--preset", "thorough", "--settings", "in/conditions.txt"

/* One stream reuses its tables for events of other sizes, while several streams mostly start afresh. */
TEST(tracks_are_the_same_on_any_device_with_any_streams) {
    run_track(0, "simulate", "--out", "in", "--strips", "--solenoid", "--pileup", "8", "--events", "8");
    const char *summary = run_track(0, RUN, "--device", "serial", "--streams", "1", "--out", "expected");
    assert_true(number_after(summary, "\ntracks") > 1000);
    assert_true(number_after(summary, "\nvertices") > 30);
    scratch_run(0, "env", "WEFT_POISON=1", track_program(), RUN, "--device", test_device_name, "--streams",
                "5", "--out", "five");
    assert_same_folders("expected", "five");
}

TEST_MAIN(scratch_test(tracks_are_the_same_on_any_device_with_any_streams))
