#include "support.h"

#include "track/score/score.h"

#include <math.h>

enum { LAYERS = 4, STRIP = 3 };

static track_module modules[LAYERS] = {{.volume_id = 8, .layer_id = 2},
                                       {.volume_id = 8, .layer_id = 4},
                                       {.volume_id = 9, .layer_id = 2},
                                       {.volume_id = 13, .layer_id = 2}};
static const track_detector detector = {modules, LAYERS};
static const track_particle counted = {.momentum = {2.5, 0, 0}};

static track_score score_of(track_record *record, const track_result *result) {
    const track_settings settings = {.all_volumes = true};
    track_score score = {0};
    assert_succeeds(track_record_select(record, &detector, &settings) &&
                    track_score_event(&score, &detector, record, result, NULL));
    track_record_free(record);
    return score;
}

static void add_hit(track_record *record, uint32_t module, uint32_t particle) {
    size_t count = record->hit_count;
    assert_succeeds(track_record_add_hit(record, (track_hit){.id = count, .module = module}) &&
                    TRACK_APPEND(record->hit_particles, count, particle));
}

static void add_track(track_record *record, track_particle particle, uint32_t last_module) {
    const uint32_t index = (uint32_t)record->particle_count;
    assert_succeeds(track_record_add_particle(record, particle));
    add_hit(record, 0, index);
    add_hit(record, 1, index);
    add_hit(record, last_module, index);
}

static track_seed seed_of(uint32_t bottom, uint32_t middle, uint32_t top) {
    return (track_seed){bottom, middle, top, .theta = (float)M_PI_2, .qop = -1 / 2.751F};
}

TEST(each_condition_keeps_a_particle_from_being_counted) {
    track_record record = {0};
    add_track(&record, counted, 2);
    add_track(&record, counted, 1);
    add_track(&record, counted, STRIP);
    add_track(&record, (track_particle){.momentum = {1, 0, 0}}, 2);
    add_track(&record, (track_particle){.momentum = {0, 0, 0}}, 2);
    add_track(&record, (track_particle){.momentum = {0, 2, -12.2}}, 2);
    add_track(&record, (track_particle){.vertex = {1.5, 1.5, 0}, .momentum = {2, 0, 0}}, 2);
    add_track(&record, (track_particle){.vertex = {0, 0, -250}, .momentum = {2, 0, 0}}, 2);
    assert_int_equal(score_of(&record, &(track_result){0}).efficiency.counted, 1);
}

TEST(the_three_rates_follow_their_definitions) {
    track_record record = {0};
    add_track(&record, counted, 2);
    add_track(&record, counted, 2);
    add_track(&record, (track_particle){.momentum = {0.1, 0, 0}}, 2);
    add_hit(&record, 2, 0);
    for (uint32_t layer = 0; layer < 3; layer++)
        add_hit(&record, layer, TRACK_NO_ROW);
    track_seed seeds[] = {seed_of(0, 1, 2), seed_of(0, 1, 9), seed_of(6, 7, 8), seed_of(3, 4, 2),
                          seed_of(10, 11, 12)};
    const track_score score =
        score_of(&record, &(track_result){.seeds = seeds, .seed_count = TRACK_COUNT_OF(seeds)});
    const track_fraction rates[] = {score.efficiency, track_fake_rate(&score), track_duplicate_rate(&score)};
    const track_fraction expected[] = {{1, 2}, {2, 5}, {1, 3}};
    assert_memory_equal(rates, expected, sizeof expected);
    /* pT lies in the bin from 2 to 3 GeV, and the seeds have 10% too much of it. */
    assert_memory_equal(&score.by_pt[8], &expected[0], sizeof expected[0]);
    assert_memory_equal(&score.by_eta[TRACK_ETA_BINS / 2], &expected[0], sizeof expected[0]);
    assert_int_equal(score.residuals[8][350], 2);
}

static uint64_t true_seeds_if_noise_gives(float charge) {
    track_record record = {.has_cells = true};
    add_track(&record, counted, 2);
    add_hit(&record, 0, TRACK_NO_ROW);
    const track_deposit deposits[] = {{track_cell_key(0, 1, 1), 0, 1},
                                      {track_cell_key(0, 1, 1), 3, charge},
                                      {track_cell_key(0, 2, 1), 0, 1},
                                      {track_cell_key(1, 1, 1), 1, 1},
                                      {track_cell_key(2, 1, 1), 2, 1}};
    for (size_t i = 0; i < TRACK_COUNT_OF(deposits); i++)
        assert_succeeds(track_record_add_deposit(&record, deposits[i]));
    track_seed seed = seed_of(0, 2, 3);
    return score_of(&record,
                    &(track_result){.seeds = &seed, .seed_count = 1, .cell_points = (uint32_t[]){0, 0, 2, 3}})
        .true_seeds;
}

TEST(a_cluster_belongs_to_the_hit_that_gives_most_of_its_charge) {
    assert_int_equal(true_seeds_if_noise_gives(1.9F), 1);
    assert_int_equal(true_seeds_if_noise_gives(2.1F), 0);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(each_condition_keeps_a_particle_from_being_counted),
                    cmocka_unit_test(the_three_rates_follow_their_definitions),
                    cmocka_unit_test(a_cluster_belongs_to_the_hit_that_gives_most_of_its_charge))
