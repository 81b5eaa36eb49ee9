/* Real events against traccc's results for them, where $WEFT_TRACKML_DIR has both. */
#include "support.h"

#include "track/base/id_map.h"
#include "track/io/csv/reader.h"
#include "track/io/paths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 11,
    POINT_ID = 0,
    POINT_PLACE = 5,
    POINT_COLUMNS = 10,
    SEED_VALUES = 3,
    SEED_PHI = 7,
    ID_BITS = 21
};

static const track_column point_columns[POINT_COLUMNS] = {
    TRACK_WHOLE_COLUMN("id"),        TRACK_WHOLE_COLUMN("volume_id"), TRACK_WHOLE_COLUMN("layer_id"),
    TRACK_WHOLE_COLUMN("module_id"), TRACK_WHOLE_COLUMN("n_cells"),   TRACK_REAL_COLUMN("u"),
    TRACK_REAL_COLUMN("v"),          TRACK_REAL_COLUMN("x"),          TRACK_REAL_COLUMN("y"),
    TRACK_REAL_COLUMN("z")};
static const track_column seed_columns[WIDTH] = {
    TRACK_WHOLE_COLUMN("bottom"), TRACK_WHOLE_COLUMN("middle"),  TRACK_WHOLE_COLUMN("top"),
    TRACK_REAL_COLUMN("weight"),  TRACK_REAL_COLUMN("z_vertex"), TRACK_REAL_COLUMN("loc0"),
    TRACK_REAL_COLUMN("loc1"),    TRACK_REAL_COLUMN("phi"),      TRACK_REAL_COLUMN("theta"),
    TRACK_REAL_COLUMN("qop"),     TRACK_REAL_COLUMN("var_qop")};

/* What single precision and another order of operations may change, for the columns from the weight on. */
static const double seed_slack[WIDTH - SEED_VALUES] = {0.02, 0.05, 0.002, 0.002, 0.001, 0.001, 0.001, 1e-6};
static const double seed_relative_slack[WIDTH - SEED_VALUES] = {[6] = 0.001, [7] = 0.01};
static const double POINT_SLACK = 0.002;

typedef struct row {
    track_value values[WIDTH];
} row;

typedef struct table {
    row *rows;
    size_t count, width;
} table;

static weft_status take_row(void *context, const track_csv *csv, const track_value *values) {
    (void)csv;
    table *table = context;
    row row = {0};
    for (size_t i = 0; i < table->width; i++)
        row.values[i] = values[i];
    return TRACK_APPEND(table->rows, table->count, row);
}

static table read_table(const char *prefix, const char *ending, const track_column *columns, size_t width) {
    table table = {.width = width};
    char path[PATH_MAX];
    assert_succeeds(track_format_path(path, "%s-%s", prefix, ending));
    assert_succeeds(track_csv_read(path, columns, width, take_row, &table));
    return table;
}

/* By module and number of cells, which a point shares with its counterpart. */
static int compare_points(const void *first, const void *second) {
    const track_value *one = ((const row *)first)->values, *other = ((const row *)second)->values;
    for (size_t i = POINT_ID + 1; i < POINT_PLACE; i++)
        if (one[i].whole != other[i].whole)
            return TRACK_COMPARE(one[i].whole, other[i].whole);
    return 0;
}

static bool is_same_place(const row *first, const row *second) {
    double squares = 0;
    for (size_t i = POINT_PLACE; i < POINT_COLUMNS; i++)
        squares += pow(first->values[i].real - second->values[i].real, 2);
    return squares <= POINT_SLACK * POINT_SLACK;
}

/* Maps our ids to theirs. Each counterpart is swapped into line, so that none is used twice. */
static track_id_map pair_points(const char *our_prefix, const char *their_prefix) {
    table ours = read_table(our_prefix, "spacepoints.csv", point_columns, POINT_COLUMNS);
    table theirs = read_table(their_prefix, "spacepoints.csv.gz", point_columns, POINT_COLUMNS);
    track_id_map ids = {0};
    assert_int_equal(ours.count, theirs.count);
    qsort(ours.rows, ours.count, sizeof(row), compare_points);
    qsort(theirs.rows, theirs.count, sizeof(row), compare_points);
    for (size_t i = 0; i < ours.count; i++) {
        size_t match = i;
        while (match < theirs.count && !is_same_place(&ours.rows[i], &theirs.rows[match]))
            match++;
        assert_true(match < theirs.count && compare_points(&ours.rows[i], &theirs.rows[match]) == 0);
        assert_succeeds(track_id_map_add(&ids, ours.rows[i].values[POINT_ID].whole,
                                         theirs.rows[match].values[POINT_ID].whole));
        theirs.rows[match] = theirs.rows[i];
    }
    free(ours.rows);
    free(theirs.rows);
    return ids;
}

static uint64_t seed_key(const row *seed, const track_id_map *ids) {
    uint64_t key = 0;
    for (size_t i = 0; i < SEED_VALUES; i++)
        key = key << ID_BITS | (ids ? track_id_map_find(ids, seed->values[i].whole) : seed->values[i].whole);
    return key;
}

static bool has_same_values(const row *ours, const row *theirs) {
    for (size_t i = SEED_VALUES; i < WIDTH; i++) {
        double gap = ours->values[i].real - theirs->values[i].real;
        double slack =
            seed_slack[i - SEED_VALUES] + seed_relative_slack[i - SEED_VALUES] * fabs(theirs->values[i].real);
        if (fabs(i == SEED_PHI ? remainder(gap, 2 * M_PI) : gap) > slack)
            return false;
    }
    return true;
}

/* A seed at the very edge of a cut may fall on either side: one in a thousand may differ, or five. */
static void assert_same_seeds(const char *our_prefix, const char *their_prefix, const track_id_map *ids) {
    table ours = read_table(our_prefix, "seeds.csv", seed_columns, WIDTH);
    table theirs = read_table(their_prefix, "seeds.csv.gz", seed_columns, WIDTH);
    track_id_map our_rows = {0};
    for (size_t i = 0; i < ours.count; i++) {
        assert_int_equal(track_id_map_find(&our_rows, seed_key(&ours.rows[i], ids)), TRACK_NO_ROW);
        assert_succeeds(track_id_map_add(&our_rows, seed_key(&ours.rows[i], ids), i));
    }
    size_t same = 0, total = ours.count > theirs.count ? ours.count : theirs.count;
    for (size_t i = 0; i < theirs.count; i++) {
        uint32_t match = track_id_map_find(&our_rows, seed_key(&theirs.rows[i], NULL));
        same += match != TRACK_NO_ROW && has_same_values(&ours.rows[match], &theirs.rows[i]);
    }
    assert_true(same > 100);
    assert_in_range(total - same, 0, total < 5000 ? 5 : total / 1000);
    track_id_map_free(&our_rows);
    free(ours.rows);
    free(theirs.rows);
}

static const char *data_path(char path[PATH_MAX], const char *part, const char *name) {
    const char *folder = getenv("WEFT_TRACKML_DIR");
    if (!folder || !file_exists(folder))
        skip_program("there are no TrackML events in WEFT_TRACKML_DIR");
    assert_succeeds(track_format_path(path, "%s/%s/%s", folder, part, name));
    return path;
}

static void assert_event_matches(const char *name) {
    char ours[PATH_MAX], theirs[PATH_MAX];
    assert_succeeds(track_format_path(ours, "out/%s", name));
    track_id_map ids = pair_points(ours, data_path(theirs, "reference/from-cells", name));
    assert_same_seeds(ours, theirs, &ids);
    track_id_map_free(&ids);
}

static const char *full_event(char path[PATH_MAX]) {
    if (test_device_is("check"))
        skip_test("a full event takes too long on this device");
    return data_path(path, "full", "");
}

/* Writes "out", and "serial" to compare it with. */
static const char *run_full_event(const char *source, const char *volumes) {
    char input[PATH_MAX];
    full_event(input);
    if (!test_device_is("serial"))
        run_track(0, "run", input, "--from", source, "--volumes", volumes, "--device", "serial", "--out",
                  "serial");
    return run_track(0, "run", input, "--from", source, "--volumes", volumes, "--device", test_device_name,
                     "--out", "out");
}

static void assert_bytes_of_serial_device(void) {
    if (!test_device_is("serial"))
        assert_same_folders("serial", "out");
}

TEST(the_full_event_from_cells_gives_the_reference_seeds_and_rates) {
    const char *summary = run_full_event("cells", "7,8,9");
    assert_int_equal(number_after(summary, "\ncells"), 287060);
    assert_contains(summary, "efficiency      97.2% (854/879");
    assert_contains(summary, "fake rate       53.2%");
    assert_contains(summary, "duplicate rate  83.0%");
    assert_event_matches("event000021000");
    assert_bytes_of_serial_device();
}

TEST(the_full_event_from_hits_gives_the_reference_seeds) {
    char theirs[PATH_MAX];
    run_full_event("hits", "7,8,9");
    assert_same_seeds("out/event000021000", data_path(theirs, "reference/from-hits", "event000021000"), NULL);
    assert_bytes_of_serial_device();
}

TEST(all_volumes_of_the_full_event_give_all_its_clusters) {
    assert_int_equal(number_after(run_full_event("cells", "all"), "\nspacepoints"), 125266);
    assert_bytes_of_serial_device();
}

TEST(the_sparse_events_give_the_reference_seeds_in_the_bytes_of_the_serial_device) {
    char input[PATH_MAX], name[32];
    run_track(0, "run", data_path(input, "low", ""), "--device", "serial", "--out", "serial");
    run_track(0, "run", input, "--device", test_device_name, "--out", "out");
    assert_same_folders("serial", "out");
    for (int number = 210000; number < 210005; number++) {
        snprintf(name, sizeof name, "event%09d", number);
        assert_event_matches(name);
    }
}

TEST(a_stream_with_two_full_events_in_flight_takes_at_most_64_mib) {
    char input[PATH_MAX];
    run_track(0, "bench", full_event(input), "--device", test_device_name, "--streams", "2", "--in-flight",
              "2", "--events", "1", "--json", "b.json");
    assert_in_range(number_after(scratch_read("b.json"), "\"device_bytes_per_stream\":"), 1 << 20, 64 << 20);
}

TEST(streams_whose_tables_are_freed_after_each_event_keep_their_graphs_working) {
    char input[PATH_MAX];
    run_track(0, "bench", full_event(input), "--device", test_device_name, "--streams", "3",
              "--without-pools", "--events", "9", "--json", "b.json");
    assert_in_range(number_after(scratch_read("b.json"), "\"seeds_per_event\":"), 47800, 47850);
}

TEST_MAIN(scratch_test(streams_whose_tables_are_freed_after_each_event_keep_their_graphs_working),
          scratch_test(the_full_event_from_cells_gives_the_reference_seeds_and_rates),
          scratch_test(the_full_event_from_hits_gives_the_reference_seeds),
          scratch_test(all_volumes_of_the_full_event_give_all_its_clusters),
          scratch_test(the_sparse_events_give_the_reference_seeds_in_the_bytes_of_the_serial_device),
          scratch_test(a_stream_with_two_full_events_in_flight_takes_at_most_64_mib))
