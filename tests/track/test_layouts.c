/* weft-track against a build of it in which every table has another layout. */
#include "support.h"

#include "support/process.h"

static const char *other_program(void) {
    static char path[PATH_MAX];
    assert_true(find_beside_program("track_other_layouts", path));
    return path;
}

static void assert_same_files(const char *source, const char *phi_bins) {
    run_track(0, "simulate", "--out", "in", "--events", "2", "--pileup", "10");
    const char *summary = run_track(0, "run", "in", "--device", "serial", "--from", source, "--phi-bins",
                                    phi_bins, "--out", "expected");
    assert_true(number_after(summary, "\nseeds") > 1000);
    scratch_run(0, "env", "WEFT_POISON=1", other_program(), "run", "in", "--device", "serial", "--from",
                source, "--phi-bins", phi_bins, "--out", "out");
    assert_same_folders("expected", "out");
}

TEST(files_from_cells_are_the_same) {
    assert_same_files("cells", "auto");
}

/* With a single bin, many middles take the path for crowded ones. */
TEST(files_from_crowded_hits_are_the_same) {
    assert_same_files("hits", "1");
}

static double table_bytes_of(const char *program) {
    scratch_run(0, program, "bench", "in", "--device", "serial", "--events", "1", "--json", "b.json");
    return number_after(scratch_read("b.json"), "\"device_bytes_per_stream\":");
}

/* Layouts pad differently, so equal sizes would mean that the program is compared with itself. */
TEST(the_other_build_has_other_tables) {
    simulate_small_events("in", "1");
    assert_true(table_bytes_of(track_program()) != table_bytes_of(other_program()));
}

TEST_MAIN(scratch_test(files_from_cells_are_the_same), scratch_test(files_from_crowded_hits_are_the_same),
          scratch_test(the_other_build_has_other_tables))
