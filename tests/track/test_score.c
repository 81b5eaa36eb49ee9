#include "support.h"

#include "track/engine/internal.h"
#include "track/score/score.h"

#include <math.h>

enum { LAYERS = 4, STRIP = 3 };

static track_module modules[LAYERS] = {{.volume_id = 8, .layer_id = 2},
                                       {.volume_id = 8, .layer_id = 4},
                                       {.volume_id = 9, .layer_id = 2},
                                       {.volume_id = 13, .layer_id = 2}};
static const track_detector detector = {
    .modules = modules, .module_count = LAYERS, .has_volume = {[8] = true, [9] = true, [13] = true}};
static const particles_row counted = {.px = 2.5};

/* An event, and a result that is made up for it. */
static track_record record;
static weft_track_result *result;
static weft_table *seeds;
static track_settings settings;

static void begin(void) {
    settings = track_default_settings();
    assert_succeeds(track_record_begin_hits(&record));
    assert_succeeds(track_record_begin_truth(&record));
    assert_succeeds(track_result_create(&result));
    assert_succeeds(track_result_add(result, "seeds", &weft_track_seeds_schema, 0, &seeds));
}

/* Spacepoint i has id i and, unless there are cells, is hit i. */
static track_score score_with(uint32_t point_count) {
    weft_table *points = NULL, *links = NULL;
    assert_succeeds(track_result_add(result, "spacepoints", &weft_track_spacepoints_schema, 0, &points));
    assert_succeeds(track_result_add(result, "hit_spacepoints", &weft_track_links_schema, 0, &links));
    for (uint32_t i = 0; i < point_count; i++) {
        assert_succeeds(weft_track_spacepoints_append(points, &(weft_track_spacepoints_row){.id = i}));
        assert_succeeds(weft_track_links_append(links, &(weft_track_links_row){i}));
    }
    track_score score = {0};
    assert_succeeds(track_record_finish_truth(&record));
    assert_succeeds(track_score_seeds(&score, &detector, &settings, &record, result, NULL));
    track_record_free(&record);
    weft_track_result_destroy(result);
    return score;
}

static track_score end(void) {
    return score_with((uint32_t)track_table_rows(record.hits));
}

static void add_hit(uint32_t module, uint32_t particle) {
    assert_succeeds(weft_track_hits_append(
        record.hits, &(weft_track_hits_row){.hit_id = track_table_rows(record.hits), .module = module}));
    assert_succeeds(hit_truth_append(record.truth, &(hit_truth_row){.particle = particle}));
}

static void add_track(particles_row particle, uint32_t last_module) {
    const uint32_t index = (uint32_t)track_table_rows(record.particles);
    particle.particle_id = index;
    assert_succeeds(particles_append(record.particles, &particle));
    add_hit(0, index);
    add_hit(1, index);
    add_hit(last_module, index);
}

static void add_seed(uint32_t bottom, uint32_t middle, uint32_t top) {
    assert_succeeds(weft_track_seeds_append(
        seeds, &(weft_track_seeds_row){bottom, middle, top, .theta = (float)M_PI_2, .qop = -1 / 2.751F}));
}

static uint64_t counted_with(const char *name, const char *value) {
    begin();
    assert_succeeds(weft_track_settings_set(&settings, name, value));
    add_track(counted, 2);
    add_track(counted, 1);
    add_track(counted, STRIP);
    add_track((particles_row){.px = 1}, 2);
    add_track((particles_row){0}, 2);
    add_track((particles_row){.py = 2, .pz = -12.2}, 2);
    add_track((particles_row){.vx = 1.5, .vy = 1.5, .px = 2}, 2);
    add_track((particles_row){.vz = -250, .px = 2}, 2);
    return end().efficiency.counted;
}

TEST(each_condition_keeps_a_particle_from_being_counted) {
    assert_int_equal(counted_with("volumes", "all"), 1);
}

TEST(each_condition_can_be_set) {
    assert_int_equal(counted_with("score_volumes", "all"), 2);
    assert_int_equal(counted_with("score_min_layers", "2"), 3);
    assert_int_equal(counted_with("score_min_pt", "0.9"), 2);
    assert_int_equal(counted_with("score_max_eta", "2.6"), 2);
    assert_int_equal(counted_with("score_max_vertex_radius", "2.2"), 2);
    assert_int_equal(counted_with("score_max_vertex_z", "251"), 2);
}

TEST(a_particle_must_start_near_the_beam_and_not_near_the_origin) {
    assert_int_equal(counted_with("beam_x", "1"), 2);
    assert_int_equal(counted_with("beam_y", "-3"), 0);
    assert_int_equal(counted_with("beam_z", "-10"), 2);
}

TEST(the_three_rates_follow_their_definitions) {
    begin();
    add_track(counted, 2);
    add_track(counted, 2);
    add_track((particles_row){.px = 0.1}, 2);
    add_hit(2, 0);
    for (uint32_t layer = 0; layer < 3; layer++)
        add_hit(layer, TRACK_NO_ROW);
    add_seed(0, 1, 2);
    add_seed(0, 1, 9);
    add_seed(6, 7, 8);
    add_seed(3, 4, 2);
    add_seed(10, 11, 12);
    const track_score score = end();
    const track_fraction rates[] = {score.efficiency, track_fake_rate(&score), track_duplicate_rate(&score)};
    const track_fraction expected[] = {{1, 2}, {2, 5}, {1, 3}};
    assert_memory_equal(rates, expected, sizeof expected);
    /* pT lies in the bin from 2 to 3 GeV, and the seeds have 10% too much of it. */
    assert_memory_equal(&score.by_pt[8], &expected[0], sizeof expected[0]);
    assert_memory_equal(&score.by_eta[TRACK_ETA_BINS / 2], &expected[0], sizeof expected[0]);
    assert_int_equal(score.residuals[8][350], 2);
}

TEST(a_shared_hit_belongs_to_both_of_its_particles) {
    begin();
    add_track(counted, 2);
    add_track(counted, 2);
    assert_succeeds(track_record_label(&record, 0, 1));
    add_seed(0, 1, 2);
    add_seed(0, 4, 5);
    assert_int_equal(end().efficiency.found, 2);
}

static uint64_t true_seeds_if_noise_gives(float charge) {
    begin();
    add_track(counted, 2);
    add_hit(0, TRACK_NO_ROW);
    const struct {
        uint32_t hit, point;
        float value;
    } cells[] = {{0, 0, 1}, {3, 0, charge}, {0, 0, 1}, {1, 1, 1}, {2, 2, 1}};
    weft_table *links = NULL;
    assert_succeeds(track_record_begin_cells(&record));
    assert_succeeds(track_result_add(result, "cell_spacepoints", &weft_track_links_schema, 0, &links));
    for (size_t i = 0; i < TRACK_COUNT_OF(cells); i++) {
        assert_succeeds(
            track_record_add_cell(&record, cells[i].hit, (weft_track_cells_row){.value = cells[i].value}));
        assert_succeeds(weft_track_links_append(links, &(weft_track_links_row){cells[i].point}));
    }
    add_seed(0, 1, 2);
    return score_with(3).true_seeds;
}

TEST(a_cluster_belongs_to_the_hit_that_gives_most_of_its_charge) {
    assert_int_equal(true_seeds_if_noise_gives(1.9F), 1);
    assert_int_equal(true_seeds_if_noise_gives(2.1F), 0);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(each_condition_keeps_a_particle_from_being_counted),
                    cmocka_unit_test(each_condition_can_be_set),
                    cmocka_unit_test(a_particle_must_start_near_the_beam_and_not_near_the_origin),
                    cmocka_unit_test(a_shared_hit_belongs_to_both_of_its_particles),
                    cmocka_unit_test(the_three_rates_follow_their_definitions),
                    cmocka_unit_test(a_cluster_belongs_to_the_hit_that_gives_most_of_its_charge))
