#include "sample.h"
#include "support.h"

#include "support/file.h"
#include "track/io/paths.h"
#include "track/io/record.h"

#include <stdio.h>

static track_geometry geometry;
static track_record record;

static void write_sample(void) {
    scratch_write("detectors.csv", SAMPLE_DETECTOR);
    scratch_write("e-hits.csv", HITS
                  "18446744073709551615,30,1,2,8,2,9\n5,70,0,0,8,4,1\n0,30,0,0,8,2,9\n6,260,0,0,13,2,1\n");
    scratch_write("e-cells.csv",
                  CELLS "5,199,199,0.5\n0,3,2,0.25\n6,1,1,1\n18446744073709551615,3,2,2\n0,4,1,1\n");
    scratch_write("e-particles.csv",
                  PARTICLES "72057594037927937,0,0,0,1,1,1\n72057594037927938,0,0,0,2,2,2\n");
    scratch_write("e-truth.csv", TRUTH "5,72057594037927938\n0,0\n");
}

static bool read_event_with(const char *name, const char *value) {
    track_settings settings = track_default_settings();
    track_geometry_free(&geometry);
    track_record_free(&record);
    return track_settings_set(&settings, name, value) && track_geometry_read(&geometry, "detectors.csv") &&
           track_geometry_apply(&geometry, &settings) &&
           track_record_read(&record, "e", &geometry, &settings, true);
}

static bool read_event(void) {
    return read_event_with("from", "auto");
}

TEST(cells_of_the_selected_volumes_are_merged_and_sorted) {
    write_sample();
    assert_succeeds(read_event());
    const uint64_t keys[] = {track_cell_key(0, 4, 1), track_cell_key(0, 3, 2), track_cell_key(1, 199, 199)};
    const float values[] = {1, 2.25F, 0.5F};
    assert_int_equal(record.event.cell_count, 3);
    assert_memory_equal(record.event.cell_keys, keys, sizeof keys);
    assert_memory_equal(record.event.cell_values, values, sizeof values);
    assert_true(geometry.detector.modules[0].drift_angle == 0.12 &&
                geometry.detector.modules[2].drift_angle == -0.12);
    assert_succeeds(read_event_with("volumes", "all"));
    assert_int_equal(record.event.cell_count, 4);
}

TEST(hits_come_in_order_of_id_and_stand_in_for_missing_cells) {
    write_sample();
    assert_int_equal(remove("e-cells.csv"), 0);
    assert_succeeds(read_event());
    assert_true(record.event.from_hits);
    assert_int_equal(record.event.hit_count, 3);
    assert_int_equal(record.event.hits[1].id, 5);
    assert_int_equal(record.event.hits[2].id, UINT64_MAX);
    assert_true(record.event.hits[2].z == 2);
    assert_refused(read_event_with("from", "cells"), "e-cells.csv[.gz]: the file is missing");
}

TEST(ids_are_found_whether_they_count_up_or_not) {
    enum { IN_ORDER = 3000, ALL = 20000 };
    track_id_map map = {0};
    for (uint64_t row = 0; row < ALL; row++) {
        uint64_t id = row < IN_ORDER ? row + 7 : row << 40;
        assert_int_equal(track_id_map_find(&map, id), TRACK_NO_ROW);
        assert_succeeds(track_id_map_add(&map, id, row));
        assert_int_equal(track_id_map_find(&map, id), row);
        assert_int_equal(track_id_map_find(&map, row % IN_ORDER + 7), row % IN_ORDER);
        assert_int_equal(track_id_map_find(&map, 6), TRACK_NO_ROW);
    }
    track_id_map_free(&map);
}

TEST(particle_ids_keep_all_their_bits) {
    write_sample();
    assert_succeeds(read_event());
    const uint32_t particles[] = {TRACK_NO_ROW, 1, TRACK_NO_ROW, TRACK_NO_ROW};
    assert_memory_equal(record.hit_particles, particles, sizeof particles);
}

/* The small values lift the sum past a tie between two floats only if they are added together first. */
TEST(the_sum_of_a_repeated_cell_does_not_depend_on_the_order_of_rows) {
    const char *const rows[] = {"0,1,1,1\n", "0,1,1,5.9604644775390625e-8\n", "0,1,1,1e-16\n",
                                "0,1,1,1e-16\n"};
    write_sample();
    for (size_t first = 0; first < 4; first++) {
        char text[256];
        snprintf(text, sizeof text, CELLS "%s%s%s%s", rows[first], rows[(first + 1) % 4],
                 rows[(first + 2) % 4], rows[(first + 3) % 4]);
        scratch_write("e-cells.csv", text);
        assert_succeeds(read_event());
        assert_true(record.event.cell_values[0] == 1.0000001F);
    }
}

TEST(rows_that_make_no_sense_are_refused_with_their_place) {
    const char *const cases[][3] = {
        {"e-hits.csv", HITS "1,0,0,0,8,2,1\n", "e-hits.csv:2: column 7 (module_id): unknown module"},
        {"e-hits.csv", HITS "1,0,0,0,8,2,4294967305\n", "unknown module"},
        {"e-hits.csv", HITS "1,0,0,0,8,2,9\n1,0,0,0,13,2,1\n",
         "e-hits.csv:3: column 1 (hit_id): hit id 1 is repeated"},
        {"e-cells.csv", CELLS "0,1,1,1\n7,1,1,1\n", "e-cells.csv:3: column 1 (hit_id): unknown hit"},
        {"e-cells.csv", CELLS "5,200,1,1\n",
         "e-cells.csv:2: column 2 (ch0): channel 200 is outside its module"},
        {"e-cells.csv", CELLS "6,1,100,1\n",
         "e-cells.csv:2: column 3 (ch1): channel 100 is outside its module"},
        {"e-cells.csv", CELLS "5,-1,1,1\n", "column 2 (ch0): '-1' is negative"},
        {"e-cells.csv", CELLS "5,1,1,0\n",
         "e-cells.csv:2: column 4 (value): a fired cell needs a positive value"},
        {"e-truth.csv", TRUTH "7,0\n", "e-truth.csv:2: column 1 (hit_id): unknown hit"},
        {"e-truth.csv", TRUTH "5,0\n5,0\n", "e-truth.csv:3: column 1 (hit_id): hit id 5 is repeated"},
        {"e-truth.csv", TRUTH "5,7.20576E+16\n",
         "e-truth.csv:2: column 2 (particle_id): '7.20576E+16' has been rounded"},
        {"e-truth.csv", TRUTH "5,72057594037927900\n",
         "72057594037927900; if a spreadsheet has rounded the ids"},
        {"e-particles.csv", PARTICLES "1,0,0,0,1,1,1\n1,0,0,0,1,1,1\n",
         "e-particles.csv:3: column 1 (particle_id): particle id 1 is repeated"},
        {"e-particles.csv", PARTICLES "72057594037927900,0,0,0,1,1,1\n238697583478833000,0,0,0,1,1,1\n",
         "e-particles.csv:2: column 1 (particle_id): 72057594037927900 and all the other long ids end in "
         "zeros"},
        {"detectors.csv", MODULES, "the detector has no modules"},
        {"detectors.csv", SAMPLE_DETECTOR "8,2,9,0,0,0,0,0,1,0,0,1,1,1,1,1,1\n",
         "detectors.csv:5: column 3 (module_id): module 9 of volume 8, layer 2 is repeated"},
        {"detectors.csv", MODULES "8,2,9,0,0,0,0,0,1,0,0,1,1,1,1,0,1\n",
         "column 16 (pitch_u): 0 is not positive"},
        {"detectors.csv", MODULES "8,2,9,0,0,0,0,0,2,0,0,1,1,1,1,1,1\n",
         "column 7 (rot_xu): the module's axis has length 2"},
        {"detectors.csv", MODULES "256,2,9,0,0,0,0,0,1,0,0,1,1,1,1,1,1\n",
         "column 1 (volume_id): 256 is over the limit"},
        {"e-hits.csv.gz", HITS, "e-hits.csv and e-hits.csv.gz differ"},
    };
    for (size_t i = 0; i < TRACK_COUNT_OF(cases); i++) {
        write_sample();
        scratch_write(cases[i][0], cases[i][1]);
        assert_refused(read_event(), cases[i][2]);
    }
}

TEST(a_file_beside_its_gzipped_copy_is_no_conflict) {
    write_sample();
    scratch_run(0, "gzip", "--keep", "e-cells.csv");
    assert_succeeds(read_event());
    assert_int_equal(record.event.cell_count, 3);
}

TEST(settings_may_not_name_a_volume_that_is_not_there) {
    write_sample();
    assert_refused(read_event_with("volumes", "8,88"), "volume 88, which the detector does not have");
    assert_refused(read_event_with("drift_angles", "88:0.1"), "volume 88, which the detector does not have");
    assert_refused(read_event_with("volumes", "7"), "volume 7, which the detector does not have");
    assert_refused(read_event_with("volumes", "7,8,9"), "volume 7, which the detector does not have");
    assert_refused(read_event_with("drift_angles", "17:0.1"), "volume 17, which the detector does not have");
    scratch_write("detectors.csv", MODULES "13,2,1,260,0,0,0,0,1,0,0,1,0.25,20,50,0.1,1\n");
    assert_refused(read_event(), "none of the selected volumes");
}

TEST(an_event_is_named_by_folder_prefix_or_file_and_listed_once) {
    const char *const files[] = {"a/event2-hits.csv",  "a/event2-cells.csv.gz", "a/event1-cells.csv",
                                 "a/event1-seeds.csv", "a/._event3-hits.csv",   "b/event1-hits.csv"};
    assert_true(make_folders("a") && make_folders("b"));
    for (size_t i = 0; i < TRACK_COUNT_OF(files); i++)
        scratch_write(files[i], "");
    track_event_list list = {0};
    assert_succeeds(track_event_list_add(&list, "a/") && track_event_list_add(&list, "b/../a/event1") &&
                    track_event_list_add(&list, files[1]) && track_event_list_finish(&list));
    assert_int_equal(list.count, 2);
    assert_string_equal(list.prefixes[0], "a/event1");
    assert_string_equal(list.prefixes[1], "a/event2");
    assert_refused(track_event_list_add(&list, "a/event4"), "a/event4: no such folder, event or file");
    assert_refused(track_event_list_add(&list, "a/event4-hits.csv"), "a/event4-hits.csv: no such");
    assert_refused(track_event_list_add(&list, files[3]), "an event's files are named like");
    assert_refused(track_event_list_add(&list, "."), "the folder has no events");
    track_event_list_free(&list);
    assert_refused(track_event_list_add(&list, "a") && track_event_list_add(&list, "b") &&
                       track_event_list_finish(&list),
                   "two events of one name");
    track_event_list_free(&list);
}

TEST_MAIN_NO_DEVICE(scratch_test(cells_of_the_selected_volumes_are_merged_and_sorted),
                    scratch_test(hits_come_in_order_of_id_and_stand_in_for_missing_cells),
                    cmocka_unit_test(ids_are_found_whether_they_count_up_or_not),
                    scratch_test(particle_ids_keep_all_their_bits),
                    scratch_test(the_sum_of_a_repeated_cell_does_not_depend_on_the_order_of_rows),
                    scratch_test(rows_that_make_no_sense_are_refused_with_their_place),
                    scratch_test(a_file_beside_its_gzipped_copy_is_no_conflict),
                    scratch_test(settings_may_not_name_a_volume_that_is_not_there),
                    scratch_test(an_event_is_named_by_folder_prefix_or_file_and_listed_once))
