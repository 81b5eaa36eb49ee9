/* The vertex stage's kernels, on tracks that are drawn from known collisions. */
#include "helpers.h"

#include "track/base/random.h"
#include "track/vertices/density.kernel.c" /* NOLINT(bugprone-suspicious-include): these declare the kernels */
#include "track/vertices/vertices.kernel.c" /* NOLINT(bugprone-suspicious-include) */

static const vertex_cuts usual_cuts = {.beam_width = 0.015F,
                                       .first_z = -256,
                                       .bin_width = 512.0F / VERTEX_BINS,
                                       .max_z_error = 0.5F,
                                       .min_significance = 2};

typedef struct made_event {
    vertex_cuts cuts;
    weft_table *tracks, *vertices;
    track_random random;
    double scatter; /* of the tracks, over the errors that they state */
} made_event;

typedef struct place {
    double x, y, z;
} place;

static made_event begin(void) {
    return (made_event){usual_cuts, host_table(&tracks_schema, 0), NULL, {1}, 1};
}

static void end(made_event *event) {
    DESTROY_TABLES(event->tracks, event->vertices);
}

/* Tracks of pT = 2 GeV, whose d0 and z0 both have the given error. x and y count from the beam. */
static void add_tracks(made_event *event, int count, place from, double error) {
    track_random *random = &event->random;
    const double scatter = event->scatter * error;
    for (int i = 0; i < count; i++) {
        const double phi = track_random_between(random, -M_PI, M_PI),
                     slope = track_random_between(random, -1, 1);
        const double d0 = from.y * cos(phi) - from.x * sin(phi) + scatter * track_random_normal(random);
        const double z0 =
            from.z - slope * (from.x * cos(phi) + from.y * sin(phi)) + scatter * track_random_normal(random);
        assert_ok(tracks_append(event->tracks, &(tracks_row){.d0 = (float)d0,
                                                             .z0 = (float)z0,
                                                             .phi = (float)phi,
                                                             .theta = (float)atan2(1, slope),
                                                             .qop = (float)(0.5 / hypot(1, slope)),
                                                             .var_d0 = (float)(error * error),
                                                             .var_z0 = (float)(error * error)}));
    }
}

static uint64_t find_vertices(made_event *event) {
    const uint64_t count = track_table_rows(event->tracks);
    weft_table *zeros = host_table(&beam_density_schema, VERTEX_BINS),
               *density = copy_to(WEFT_MEMORY_DEVICE, zeros);
    weft_table *tracks = copy_to(WEFT_MEMORY_DEVICE, event->tracks),
               *lines = device_table(&beam_lines_schema, count + 1);
    weft_table *candidates = device_table(&vertex_candidates_schema, VERTEX_MAX_CANDIDATES);
    weft_table *segments = device_table(&beam_segments_schema, VERTEX_SEGMENTS);
    weft_table *vertices = device_table(&vertices_schema, count / 2 + 1);
    assert_ok(WEFT_LAUNCH(test_queue, add_beam_density, weft_cover(count + 1), tracks_const_view_of(tracks),
                          beam_lines_view_of(lines), beam_density_view_of(density), event->cuts));
    assert_ok(WEFT_LAUNCH(test_queue, fit_vertices, weft_blocks(VERTEX_SEGMENTS),
                          beam_density_const_view_of(density), beam_lines_view_of(lines),
                          vertex_candidates_view_of(candidates), beam_segments_view_of(segments),
                          event->cuts));
    assert_ok(WEFT_LAUNCH(test_queue, number_vertices, weft_blocks(VERTEX_SEGMENTS),
                          beam_segments_const_view_of(segments), beam_lines_view_of(lines),
                          vertex_candidates_view_of(candidates), beam_density_view_of(density),
                          tracks_view_of(tracks), vertices_view_of(vertices), event->cuts));
    /* The next event relies on finding the density clear. */
    weft_table *left = copy_to(WEFT_MEMORY_HOST, density), *given = event->tracks;
    assert_true(track_tables_are_equal(left, zeros));
    event->tracks = copy_to(WEFT_MEMORY_HOST, tracks);
    event->vertices = copy_to(WEFT_MEMORY_HOST, vertices);
    DESTROY_TABLES(zeros, density, tracks, lines, candidates, segments, vertices, left, given);
    return track_table_rows(event->vertices);
}

static vertices_row vertex_at(const made_event *event, uint64_t row) {
    vertices_row vertex;
    assert_ok(vertices_get(event->vertices, row, &vertex));
    return vertex;
}

static uint32_t vertex_of_track(const made_event *event, uint64_t row) {
    return weft_at(tracks_view_of(event->tracks), vertex_id, row);
}

TEST(no_tracks_and_a_lone_track_give_no_vertex) {
    for (int count = 0; count < 2; count++) {
        made_event event = begin();
        add_tracks(&event, count, (place){0}, 0.02);
        assert_int_equal(find_vertices(&event), 0);
        end(&event);
    }
}

TEST(a_vertex_is_fitted_in_three_dimensions_and_counted_from_the_beam) {
    enum { COUNT = 100 };
    const double error = 0.02, z_error = error / sqrt(COUNT);
    made_event event = begin();
    event.cuts.beam_x = 1;
    event.cuts.beam_y = -2;
    event.cuts.beam_width = 0.05F;
    add_tracks(&event, COUNT, (place){0.04, -0.03, 12.3}, error);
    assert_int_equal(find_vertices(&event), 1);
    const vertices_row vertex = vertex_at(&event, 0);
    assert_close(vertex.x, 1.04, 3 * sqrtf(vertex.var_x));
    assert_close(vertex.y, -2.03, 3 * sqrtf(vertex.var_y));
    assert_close(vertex.z, 12.3, 3 * z_error);
    assert_close(sqrtf(vertex.var_z), z_error, 0.15 * z_error);
    /* A track measures x by sin(phi) through d0, and by its slope times cos(phi) through z0. */
    assert_close(sqrtf(vertex.var_x), z_error / sqrt(0.5 + 0.5 / 3), 0.25 * z_error);
    assert_close(vertex.ndf, 2 * COUNT - 1, 5);
    assert_close(vertex.chi2, vertex.ndf, 3 * sqrtf(2 * vertex.ndf));
    assert_int_equal(vertex.n_tracks, COUNT);
    assert_close(vertex.sum_pt2, 4 * COUNT, 0.01);
    end(&event);
}

TEST(outliers_do_not_move_a_vertex_and_belong_to_none) {
    made_event event = begin();
    add_tracks(&event, 1, (place){0, 0, 5.25}, 0.02);
    add_tracks(&event, 1, (place){30, 30, 5}, 0.02);
    add_tracks(&event, 1, (place){0, 0, 1e4}, 0.02);
    add_tracks(&event, 1, (place){0, 0, 5}, 50);
    add_tracks(&event, 10, (place){0, 0, 5}, 0.02);
    assert_int_equal(find_vertices(&event), 1);
    /* The mean of the first track and the last ten is 0.023 too high. */
    assert_close(vertex_at(&event, 0).z, 5, 0.012);
    for (uint64_t row = 0; row < 14; row++)
        assert_int_equal(vertex_of_track(&event, row), row >= 4);
    end(&event);
}

TEST(collisions_six_track_errors_apart_are_told_apart) {
    made_event event = begin();
    add_tracks(&event, 30, (place){0, 0, -40}, 0.05);
    add_tracks(&event, 30, (place){0, 0, -40.3}, 0.05);
    assert_int_equal(find_vertices(&event), 2);
    assert_close(vertex_at(&event, 0).z, -40.3, 0.03);
    assert_close(vertex_at(&event, 1).z, -40, 0.03);
    end(&event);
}

/* Segments are about 8 mm long, and every fourth collision lies where an even division would cut. */
TEST(collisions_all_along_the_beam_are_found_in_order_with_their_own_tracks) {
    enum { COLLISIONS = 121, EACH = 8 };
    made_event event = begin();
    event.scatter = 0.5; /* or chance would split one collision in a hundred */
    for (int i = 0; i < COLLISIONS; i++)
        add_tracks(&event, EACH, (place){0, 0, 120 - 2 * i}, 0.04);
    assert_int_equal(find_vertices(&event), COLLISIONS);
    uint32_t assigned = 0, counted = 0;
    for (int row = 0; row < COLLISIONS; row++) {
        const vertices_row vertex = vertex_at(&event, row);
        assert_int_equal(vertex.vertex_id, row + 1);
        assert_close(vertex.z, 2 * row - 120, 4 * sqrtf(vertex.var_z));
        counted += vertex.n_tracks;
    }
    for (uint32_t track = 0; track < COLLISIONS * EACH; track++) {
        const uint32_t id = vertex_of_track(&event, track);
        assert_true(id == 0 || id == COLLISIONS - track / EACH);
        assigned += id != 0;
    }
    assert_int_equal(assigned, counted);
    assert_true(assigned > 0.98 * COLLISIONS * EACH);
    end(&event);
}

TEST_MAIN(cmocka_unit_test(no_tracks_and_a_lone_track_give_no_vertex),
          cmocka_unit_test(a_vertex_is_fitted_in_three_dimensions_and_counted_from_the_beam),
          cmocka_unit_test(outliers_do_not_move_a_vertex_and_belong_to_none),
          cmocka_unit_test(collisions_six_track_errors_apart_are_told_apart),
          cmocka_unit_test(collisions_all_along_the_beam_are_found_in_order_with_their_own_tracks))
