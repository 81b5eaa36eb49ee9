/* The scoring of tracks and vertices, on results that are made up. */
#include "helpers.h"

#include "track/engine/internal.h"
#include "track/score/tracks.h"

enum { LAYERS = 8, NOISE = 99 };

static track_module modules[LAYERS];
static const track_detector detector = {
    .modules = modules, .module_count = LAYERS, .has_volume = {[8] = true, [13] = true}};

static weft_table *hits, *particles, *labels, *assignment, *tracks, *vertices;
static weft_track_result *result;
static track_settings settings;

static void begin(void) {
    for (uint32_t layer = 0; layer < LAYERS; layer++)
        modules[layer] = (track_module){.volume_id = layer < 4 ? 8 : 13, .layer_id = layer};
    settings = track_default_settings();
    hits = host_table(&weft_track_hits_schema, 0);
    particles = host_table(&weft_track_particles_schema, 0);
    labels = host_table(&weft_track_labels_schema, 0);
    assert_ok(track_result_create(&result));
    assert_ok(track_result_add(result, "assignment", &weft_track_assignment_schema, 0, &assignment));
    assert_ok(track_result_add(result, "tracks", &weft_track_tracks_schema, 0, &tracks));
    assert_ok(track_result_add(result, "vertices", &weft_track_vertices_schema, 0, &vertices));
}

static weft_status score(weft_track_scores_row *figures) {
    weft_table *scores = NULL;
    const weft_status status =
        weft_track_score(&detector, &settings, result,
                         &(weft_track_truth){sizeof(weft_track_truth), hits, particles, labels}, &scores);
    if (status == WEFT_OK)
        assert_ok(weft_track_scores_get(scores, 0, figures));
    weft_track_result_destroy(result);
    weft_table *const tables[] = {scores, hits, particles, labels};
    for (size_t i = 0; i < TRACK_COUNT_OF(tables); i++)
        weft_table_destroy(NULL, tables[i]);
    return status;
}

static weft_track_scores_row end(void) {
    weft_track_scores_row figures = {0};
    assert_ok(score(&figures));
    return figures;
}

static void label(uint64_t hit_id, uint64_t particle_id) {
    assert_ok(weft_track_labels_append(labels, &(weft_track_labels_row){hit_id, particle_id, 0}));
}

/* `owners` has a digit for each layer that is hit: the track that has the hit, or 0. */
static void add_particle(weft_track_particles_row particle, const char *owners) {
    const bool is_noise = particle.particle_id == NOISE;
    if (!is_noise)
        assert_ok(weft_track_particles_append(particles, &particle));
    for (uint32_t layer = 0; owners[layer]; layer++) {
        const uint64_t id = track_table_rows(hits) + 1;
        const uint32_t track_id = (uint32_t)(owners[layer] - '0');
        assert_ok(weft_track_hits_append(
            hits, &(weft_track_hits_row){id, layer, .z = (float)particle.vz + (float)layer}));
        assert_ok(weft_track_assignment_append(assignment, &(weft_track_assignment_row){id, track_id}));
        label(id, is_noise ? 0 : particle.particle_id);
        while (track_table_rows(tracks) < track_id)
            assert_ok(weft_track_tracks_append(
                tracks, &(weft_track_tracks_row){.track_id = (uint32_t)track_table_rows(tracks) + 1,
                                                 .z0 = 0.3F,
                                                 .theta = (float)M_PI_2,
                                                 .qop = 1 / 3.06F,
                                                 .var_d0 = 1,
                                                 .var_z0 = 0.04F,
                                                 .var_phi = 1,
                                                 .var_theta = 1,
                                                 .var_qop = 1}));
    }
}

/* At 3 GeV, a particle has the full weight in TrackML's score. */
static void add_prompt(uint64_t id, const char *owners) {
    add_particle((weft_track_particles_row){id, .px = 3, .q = 1}, owners);
}

TEST(matches_fakes_and_duplicates_follow_their_definitions) {
    begin();
    add_prompt(1, "11111111");
    add_prompt(2, "22223333"); /* neither track has more than half of it */
    add_prompt(3, "44000000");
    add_prompt(NOISE, "44"); /* with these, track 4 is fake */
    add_prompt(4, "55");     /* too few hits to count, or to be judged */
    const weft_track_scores_row figures = end();
    assert_close(figures.efficiency, 1 / 3.0, 1e-9);
    assert_close(figures.fake_rate, 1 / 4.0, 1e-9);
    assert_close(figures.duplicate_rate, 1 / 4.0, 1e-9);
    assert_close(figures.score, 1 / 3.0, 1e-9);
}

/* Four hits weigh 10, 16/3, 3 and 6, and a particle below 0.5 GeV a fifth of one above 3 GeV. */
TEST(the_score_weighs_hits_by_their_order_and_particles_by_their_pt) {
    begin();
    add_prompt(1, "0111");
    add_particle((weft_track_particles_row){2, .px = 0.4}, "2222");
    assert_close(end().score, (1 - 10 / (19 + 16 / 3.0) + 0.2) / 1.2, 1e-8);
}

TEST(weights_in_the_truth_take_the_place_of_those) {
    begin();
    add_prompt(1, "0111");
    for (int row = 0; row < 4; row++)
        weft_at(weft_track_labels_view_of(labels), weight, row) = row ? 1 : 2;
    assert_close(end().score, 0.6, 1e-8);
}

TEST(errors_and_pulls_are_those_of_the_matched_track) {
    begin();
    add_prompt(1, "1111");
    const weft_track_scores_row figures = end();
    assert_close(figures.pt_resolution_central, 0.02, 2e-4);
    assert_close(figures.pt_bias_central, 0.02, 2e-4);
    assert_close(figures.z0_pull, 1.5, 0.015);
    assert_true(isnan(figures.pt_resolution_forward) && isnan(figures.vertex_fake_rate));
}

TEST(a_listed_particle_0_counts_and_a_shared_hit_belongs_to_both_particles) {
    begin();
    add_prompt(0, "1111");
    add_prompt(7, "22");
    label(4, 7); /* its third layer */
    add_prompt(8, "0000");
    assert_close(end().efficiency, 2 / 3.0, 1e-9);
}

static double efficiency_with(const char *name, const char *value) {
    begin();
    assert_ok(weft_track_settings_set(&settings, name, value));
    add_prompt(1, "11111111");
    add_particle((weft_track_particles_row){2, .vx = 1, .vz = 50, .px = 2, .pz = 4}, "00000");
    return end().efficiency;
}

TEST(each_condition_on_the_particles_can_be_set) {
    assert_true(efficiency_with("score_min_pt", "1.9") == 0.5);
    assert_true(efficiency_with("score_min_pt", "2.1") == 1);
    assert_true(efficiency_with("score_max_eta", "1") == 1);
    assert_true(efficiency_with("score_max_vertex_radius", "0.5") == 1);
    assert_true(efficiency_with("score_max_vertex_z", "40") == 1);
    assert_true(efficiency_with("score_min_layers", "6") == 1);
    assert_true(efficiency_with("score_volumes", "13") == 1);
}

TEST(vertices_pair_with_the_nearest_collision_once) {
    begin();
    for (uint64_t i = 0; i < 12; i++) /* five particles at z = 0, five at 10, and two at 20 */
        add_particle((weft_track_particles_row){i + 1, .vz = 10 * floor((double)i / 5), .px = 1}, "000");
    static const float found[] = {-0.06F, 0.02F, 10.15F, 20.02F};
    for (size_t i = 0; i < TRACK_COUNT_OF(found); i++)
        assert_ok(weft_track_vertices_append(vertices, &(weft_track_vertices_row){.z = found[i]}));
    const weft_track_scores_row figures = end();
    assert_close(figures.vertex_efficiency, 0.5, 1e-9);
    assert_close(figures.vertex_fake_rate, 0.5, 1e-9);
    assert_close(figures.vertex_z_resolution, 0.02, 2e-4);
}

TEST(truth_that_does_not_fit_the_event_is_refused) {
    weft_track_scores_row figures;
    begin();
    add_prompt(1, "1111");
    label(5, 1);
    assert_refused(score(&figures), "there is no such hit");
    begin();
    add_prompt(1, "1111");
    add_prompt(1, "2222");
    assert_refused(score(&figures), "particle_id 1 is repeated");
    begin();
    add_prompt(1, "1111");
    assert_ok(weft_table_resize(hits, 3));
    assert_refused(score(&figures), "not those of the result's event");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(matches_fakes_and_duplicates_follow_their_definitions),
                    cmocka_unit_test(the_score_weighs_hits_by_their_order_and_particles_by_their_pt),
                    cmocka_unit_test(weights_in_the_truth_take_the_place_of_those),
                    cmocka_unit_test(errors_and_pulls_are_those_of_the_matched_track),
                    cmocka_unit_test(a_listed_particle_0_counts_and_a_shared_hit_belongs_to_both_particles),
                    cmocka_unit_test(each_condition_on_the_particles_can_be_set),
                    cmocka_unit_test(vertices_pair_with_the_nearest_collision_once),
                    cmocka_unit_test(truth_that_does_not_fit_the_event_is_refused))
